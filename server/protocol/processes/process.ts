import * as z from 'zod';

/** A row of the operating system's process table. */
export interface OsProcess {
  pid: number;
  parentPid: number;
  groupPid: number;
  /** The leader of its session or, where the system does not tell, of its group. */
  leaderPid: number;
  /** Comparable only with other start times on this machine. */
  started: number;
  name: string;
}

/** A TCP port on which one of a project's processes listens. */
export const Port = z.object({
  port: z.int(),
  addresses: z.array(z.string()),
  url: z.string(),
  pid: z.int(),
  program: z.string(),
  projectId: z.string(),
  /** The process or terminal in whose tree the listener is. */
  processId: z.string(),
  /** False for a tunnel, and for what a terminal serves from outside the project. */
  isOwn: z.boolean(),
  /** Whether the process printed this address, as web servers do. */
  isAnnounced: z.boolean(),
});
export type Port = z.infer<typeof Port>;

export const ProcessInfo = z.object({
  processId: z.string(),
  projectId: z.string(),
  /** Started by Run, by `shell_run`, or by hand in the terminal whose id it bears. */
  kind: z.enum(['run', 'command', 'terminal']),
  name: z.string(),
  command: z.string(),
  /** Its working folder on the server. */
  folder: z.string().optional(),
  status: z.enum(['running', 'stopping', 'stopped', 'exited', 'crashed']),
  startedAt: z.number(),
  /** The name of the agent that started it. */
  startedBy: z.string().optional(),
  url: z.string().optional(),
  exitCode: z.int().optional(),
  /** What a crashed process printed last. */
  lastLines: z.array(z.string()).optional(),
});
export type ProcessInfo = z.infer<typeof ProcessInfo>;
