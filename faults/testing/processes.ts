import { readFileSync } from 'node:fs';
import { readProcessTable } from '../../server/core/children/process-table.ts';
import { membersOf } from '../../server/core/children/trees.ts';
import type { TestBerth } from '../../server/testing/index.ts';

export interface Child {
  pid: number;
  command: string;
}

/** Empty for a process that has ended. */
export function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const childOf = ({ pid }: { pid: number }): Child => ({ pid, command: readProc(pid, 'cmdline').replaceAll('\0', ' ') });

/** All that runs below a server. */
export async function childrenOf({ instance: { pid } }: TestBerth): Promise<Child[]> {
  const roots = [{ pid, started: Number.POSITIVE_INFINITY }];
  return membersOf({ roots }, await readProcessTable())
    .filter((member) => member.pid !== pid)
    .map(childOf);
}

/** The processes that name a data folder in their environment or arguments, whoever their parent now is. */
export async function processesNaming(home: string): Promise<Child[]> {
  const { rows } = await readProcessTable();
  return rows.filter(({ pid }) => (readProc(pid, 'environ') + readProc(pid, 'cmdline')).includes(home)).map(childOf);
}

/** Signals those of a server's own children whose command line matches, and resolves to their ids. */
export async function signalChildren(berth: TestBerth, command: RegExp, signal: NodeJS.Signals): Promise<number[]> {
  const pids = (await childrenOf(berth)).filter((child) => command.test(child.command)).map(({ pid }) => pid);
  if (pids.length === 0) throw new Error(`The server runs nothing like ${command}.`);
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It went with its parent.
    }
  }
  return pids;
}
