import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { TestBerth } from '../../../server/testing/index.ts';
import { MIB, probe } from '../../testing/probe.ts';
import { childrenOf, readProc } from '../../testing/processes.ts';

/** How much each figure may rise from the middle of a soak to its end. */
const ALLOWED_RISE = {
  liveMiB: 3,
  residentMiB: 40,
  childrenMiB: 150,
  handles: 8,
  descriptors: 8,
  threads: 2,
  processes: 4,
  databaseMiB: 2,
};

export type Reading = Record<keyof typeof ALLOWED_RISE, number>;

export async function read(berth: TestBerth): Promise<Reading> {
  const { pid } = berth.instance;
  const children = await childrenOf(berth);
  const kibOf = (child: { pid: number }): number =>
    Number(/^Pss_Anon: +(\d+)/m.exec(readProc(child.pid, 'smaps_rollup'))?.[1] ?? 0);
  const bytesOf = (name: string): number => statSync(join(berth.home, name), { throwIfNoEntry: false })?.size ?? 0;
  return {
    ...(await probe(berth)),
    childrenMiB: children.reduce((sum, child) => sum + kibOf(child), 0) / 1024,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    threads: readdirSync(`/proc/${pid}/task`).length,
    processes: children.length,
    databaseMiB: (bytesOf('berth.db') + bytesOf('berth.db-wal')) / MIB,
  };
}

/** The lowest of each figure in each fifth of the readings. Work under way lifts single readings, and a leak all. */
export function fifths(readings: Reading[]): Record<string, number[]> {
  const lowest = (name: keyof Reading, fifth: number): number => {
    const part = readings.slice((readings.length * fifth) / 5, (readings.length * (fifth + 1)) / 5);
    return Number(Math.min(...part.map((reading) => reading[name])).toFixed(1));
  };
  const names = Object.keys(ALLOWED_RISE) as (keyof Reading)[];
  return Object.fromEntries(names.map((name) => [name, [0, 1, 2, 3, 4].map((fifth) => lowest(name, fifth))]));
}

/** The figures that have not levelled off. The first two fifths are for caches and bounded logs to fill. */
export function stillRising(readings: Reading[]): string[] {
  return Object.entries(fifths(readings))
    .filter(([name, [, , middle, , last]]) => last - middle > ALLOWED_RISE[name as keyof Reading])
    .map(([name]) => name);
}
