import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import type { OsProcess } from '../../protocol/processes/process.ts';

/** Inherited by all that a process starts, so that one which left its session and lost its parent is still found. */
export const MARK_VARIABLE = 'BERTH_TREE';

export interface ProcessTable {
  rows: OsProcess[];
  markOf(pid: number): string | undefined;
}

const MARK = new RegExp(`(?:^|[\\0 ])${MARK_VARIABLE}=([\\w.]+)`);
const PS_ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+([^Z\s]\S*)\s+(\w+ \w+ +\d+ [\d:]+ \d+)\s+(\S+)(.*)$/;

/** Empty for a process that is gone or is someone else's. */
function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** A line of `/proc/<pid>/stat`, whose name may itself hold spaces and brackets. Undefined for a dead process. */
export function parseStat(stat: string): OsProcess | undefined {
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  if (nameEnd < 0 || fields[0] === 'Z' || fields[0] === 'X') return undefined;
  return {
    pid: Number.parseInt(stat, 10),
    parentPid: Number(fields[1]),
    groupPid: Number(fields[2]),
    leaderPid: Number(fields[3]),
    started: Number(fields[19]),
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
  };
}

/** A time no earlier than the start of a process that has just been started, and earlier than any reuse of its pid. */
export function startOf(pid: number): number {
  return process.platform === 'linux' ? (parseStat(readProc(pid, 'stat'))?.started ?? 0) : Date.now();
}

async function readWithPs(): Promise<ProcessTable> {
  const columns = 'pid=,ppid=,pgid=,stat=,lstart=,command=';
  const { stdout } = await promisify(execFile)('/bin/ps', ['-axwwE', '-o', columns], {
    env: { ...process.env, LC_ALL: 'C' },
    maxBuffer: 1 << 28,
  });
  const marks = new Map<number, string | undefined>();
  const rows = stdout.split('\n').flatMap((line) => {
    const [, pid, parent, group, , start = '', program = '', rest = ''] = PS_ROW.exec(line) ?? [];
    if (!pid) return [];
    marks.set(Number(pid), MARK.exec(rest)?.[1]);
    const ids = { pid: Number(pid), parentPid: Number(parent), groupPid: Number(group), leaderPid: Number(group) };
    return { ...ids, started: Date.parse(start), name: basename(program) };
  });
  return { rows, markOf: (pid) => marks.get(pid) };
}

/** Every living process. */
export async function readProcessTable(): Promise<ProcessTable> {
  if (process.platform === 'win32') return { rows: [], markOf: () => undefined };
  if (process.platform !== 'linux') return readWithPs();
  return {
    rows: readdirSync('/proc').flatMap((name) => (/^\d/.test(name) && parseStat(readProc(name, 'stat'))) || []),
    markOf: (pid) => MARK.exec(readProc(pid, 'environ'))?.[1],
  };
}

/** Whether any of these processes wants the processor or waits for the disk. Where that is unknown, it is assumed. */
export async function isAnyBusy(pids: readonly number[]): Promise<boolean> {
  if (process.platform === 'linux') return pids.some((pid) => /\) [RD] [^)]*$/.test(readProc(pid, 'stat')));
  return promisify(execFile)('/bin/ps', ['-o', 'stat=', '-p', pids.join()]).then(
    ({ stdout }) => /^\s*[RDU]/m.test(stdout),
    () => true,
  );
}
