import { resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { startBerth } from '../../server/testing/index.ts';
import { loggedErrors } from '../testing/log.ts';
import { PROBED } from '../testing/probe.ts';
import { fifths, read, stillRising } from './testing/readings.ts';
import { startWorkload } from './testing/workload.ts';

const SOAK_MS = Number(process.env.SOAK_MINUTES ?? 20) * 60_000;

test('a server that leaks does not pass for level', async () => {
  const berth = await startBerth({ node: [...PROBED, `--import=${resolve('faults/soak/testing/fixture-leak.mjs')}`] });
  const readings = [];
  while (readings.length < 15) readings.push(await read(berth));
  expect(stillRising(readings)).toEqual(['liveMiB', 'handles', 'descriptors']);
  await berth.stop();
});

test(
  'with 20 terminals, 20 tabs and a streaming agent, memory, handles and the database level off',
  async () => {
    const berth = await startBerth({ node: PROBED });
    const work = await startWorkload(berth);
    const readings = [];
    let round = 0;
    for (const end = Date.now() + SOAK_MS; Date.now() < end; round++) {
      await work(round);
      if (round % 3 === 2) readings.push(await read(berth));
    }
    const lines = Object.entries(fifths(readings)).map(([name, values]) => `${name.padEnd(12)} ${values.join('\t')}`);
    console.log(`${round} rounds. The lowest reading in each fifth:\n${lines.join('\n')}`);
    expect(stillRising(readings)).toEqual([]);
    expect(loggedErrors(berth)).toEqual([]);
  },
  SOAK_MS + 600_000,
);
