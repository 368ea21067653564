import { AGENT_TRIALS } from './agents.ts';
import { BROWSER_TRIALS } from './browser.ts';
import { GIT_TRIALS } from './git.ts';
import { KEPT_TRIALS } from './kept.ts';
import { LARGE_TRIALS } from './large.ts';
import { MANY_FILES_TRIALS } from './many-files.ts';
import { PROCESS_TRIALS } from './processes.ts';
import { TAB_TRIALS } from './tabs.ts';
import { WAIT_TRIALS } from './waits.ts';
import { WINDOW_TRIALS } from './window.ts';
import { WORKBENCH_TRIALS } from './workbench.ts';
import { WORKSPACE_TRIALS } from './workspace.ts';

export const TRIALS = [
  ...WAIT_TRIALS,
  ...MANY_FILES_TRIALS,
  ...WINDOW_TRIALS,
  ...TAB_TRIALS,
  ...WORKSPACE_TRIALS,
  ...GIT_TRIALS,
  ...PROCESS_TRIALS,
  ...WORKBENCH_TRIALS,
  ...BROWSER_TRIALS,
  ...AGENT_TRIALS,
  ...LARGE_TRIALS,
  ...KEPT_TRIALS,
];
