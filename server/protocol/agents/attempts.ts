import * as z from 'zod';

export const TestResult = z.object({
  /** `none`: the project has no test command. */
  status: z.enum(['passed', 'failed', 'none']),
  command: z.string(),
  /** The end of what it printed. */
  output: z.string(),
});
export type TestResult = z.infer<typeof TestResult>;

export const Attempt = z.object({
  agentId: z.string(),
  /** Shared by the attempts at one task. */
  groupId: z.string(),
  /** Its place among them, from 1. */
  number: z.number(),
  /** The project that it is an attempt for. */
  projectId: z.string(),
  worktreeProjectId: z.string(),
  /** The project's folder in its worktree, in full. */
  path: z.string(),
  branch: z.string(),
  /** The commit that it started from, which holds any work that was uncommitted then. */
  base: z.string(),
  port: z.number(),
  /** The start of the task. */
  task: z.string(),
  /** Its model, or the name of its ACP agent. */
  name: z.string(),
  createdAt: z.number(),
  /** Of its first turn and its tests. Its conversation tells of later turns. */
  phase: z.enum(['preparing', 'working', 'testing', 'idle']),
  /** Why it could not be prepared, or its last turn failed. */
  problem: z.string().nullable(),
  /** Of its finished turns. */
  durationMs: z.number(),
  tokens: z.number(),
  /** Null when a model has no price, and for an ACP agent. */
  cost: z.number().nullable(),
  /** Null until they have run since its last turn. */
  tests: TestResult.nullable(),
  /** Its dev server, if the project has one. */
  processId: z.string().nullable(),
  /** The tab that shows its app. */
  tabId: z.string().nullable(),
  isMerged: z.boolean(),
});
export type Attempt = z.infer<typeof Attempt>;
