import { AGENT_TRIALS } from './agents.ts';
import { BROWSER_TRIALS } from './browser.ts';
import { GIT_TRIALS } from './git.ts';
import { KEPT_TRIALS } from './kept.ts';
import { LARGE_TRIALS } from './large.ts';
import { PROCESS_TRIALS } from './processes.ts';
import { WORKBENCH_TRIALS } from './workbench.ts';
import { WORKSPACE_TRIALS } from './workspace.ts';

export const TRIALS = [
  ...WORKSPACE_TRIALS,
  ...GIT_TRIALS,
  ...PROCESS_TRIALS,
  ...WORKBENCH_TRIALS,
  ...BROWSER_TRIALS,
  ...AGENT_TRIALS,
  ...LARGE_TRIALS,
  ...KEPT_TRIALS,
];
