import { setTimeout as delay } from 'node:timers/promises';
import type { OsProcess } from '../../protocol/processes/process.ts';
import { type ProcessTable, readProcessTable } from './process-table.ts';

/** A pid with its start time, which tells it from a later process that got the same number. */
export type Root = Pick<OsProcess, 'pid' | 'started'>;

export interface Tree {
  roots: readonly Root[];
  /** Processes whose mark starts with this belong to the tree, wherever they have moved. */
  mark?: string | undefined;
  /** No marked process is older than this, which spares reading the marks of most. */
  since?: number;
}

/** How long a process may take to stop by itself. */
export const GRACE_MS = 3000;
/** A process stuck in the kernel outlasts even SIGKILL, and is not waited for any longer than this. */
const FORCED_MS = 2000;
const MAX_POLL_MS = 100;

/** The roots that still live, their sessions, the marked processes, and all descendants of these. */
export function membersOf({ roots, mark, since = 0 }: Tree, { rows, markOf }: ProcessTable): OsProcess[] {
  const byPid = new Map(rows.map((row) => [row.pid, row]));
  const isReused = ({ pid, started }: Root): boolean => (byPid.get(pid)?.started ?? started) > started;
  const rootPids = new Set(roots.filter((root) => !isReused(root)).map(({ pid }) => pid));
  const members = new Set(
    rows.filter(
      (row) =>
        rootPids.has(row.pid) ||
        rootPids.has(row.leaderPid) ||
        (mark && row.started >= since && markOf(row.pid)?.startsWith(mark)),
    ),
  );
  const childrenOf = new Map<number, OsProcess[]>();
  for (const row of rows) {
    if (!childrenOf.get(row.parentPid)?.push(row)) childrenOf.set(row.parentPid, [row]);
  }
  // A set's iterator also visits what is added on the way.
  for (const { pid } of members) for (const child of childrenOf.get(pid) ?? []) members.add(child);
  return [...members].filter(({ pid }) => pid !== process.pid);
}

/** False when the process is gone, or has become another user's, as under `sudo`. */
function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Asks every process of a tree to end, and after the grace period kills what is left. */
export async function endTree(tree: Tree, graceMs = GRACE_MS): Promise<void> {
  const forceAt = performance.now() + graceMs;
  const asked = new Set<number>();
  let { roots } = tree;
  for (let pause = 5; performance.now() < forceAt + FORCED_MS; pause = Math.min(MAX_POLL_MS, pause * 2)) {
    const members = membersOf({ ...tree, roots }, await readProcessTable());
    // Once its parent is gone, only this list ties an unmarked process to the tree.
    roots = members;
    const reached = members.filter(({ pid }) => {
      if (performance.now() >= forceAt) return send(pid, 'SIGKILL');
      if (asked.has(pid)) return send(pid, 'SIGCONT');
      asked.add(pid);
      return send(pid, 'SIGTERM');
    });
    if (reached.length === 0) return;
    await delay(pause);
  }
}
