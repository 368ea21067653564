import { AGENT_TRIALS } from './agents.ts';
import { BROWSER_TRIALS } from './browser.ts';
import { KEPT_TRIALS } from './kept.ts';
import { LARGE_TRIALS } from './large.ts';
import { WORKSPACE_TRIALS } from './workspace.ts';

export const TRIALS = [...WORKSPACE_TRIALS, ...BROWSER_TRIALS, ...AGENT_TRIALS, ...LARGE_TRIALS, ...KEPT_TRIALS];
