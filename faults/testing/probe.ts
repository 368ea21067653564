import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type TestBerth, until } from '../../server/testing/index.ts';

export const MIB = 1024 * 1024;

/** Runs a server that `probe` can look into. */
export const PROBED: [string, ...string[]] = [
  process.execPath,
  '--expose-gc',
  `--import=${resolve('faults/testing/fixture-probe.mjs')}`,
];

/** What a server holds on to after a full garbage collection. */
export async function probe(berth: TestBerth): Promise<{ liveMiB: number; residentMiB: number; handles: number }> {
  const file = join(berth.home, 'probe.json');
  rmSync(file, { force: true });
  process.kill(berth.instance.pid, 'SIGUSR2');
  const { heapUsed, external, rss, handles } = await until(() => JSON.parse(readFileSync(file, 'utf8')));
  return { liveMiB: (heapUsed + external) / MIB, residentMiB: rss / MIB, handles };
}
