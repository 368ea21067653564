import { expect, test } from '@jest/globals';
import { Semaphore } from 'async-mutex';
import { addModel } from '../../server/features/model/testing/index.ts';
import { startBerth, writeFiles } from '../../server/testing/index.ts';
import { loggedErrors } from '../testing/log.ts';
import { readProc } from '../testing/processes.ts';
import { TRIALS } from './testing/index.ts';
import type { Trial } from './testing/trial.ts';

const HEAP_MIB = 512;
const RESIDENT_MIB = 1024;

async function carryOut({ run }: Trial) {
  const berth = await startBerth({ node: [process.execPath, `--max-old-space-size=${HEAP_MIB}`] });
  try {
    const { path: root, ...project } = await berth.openProject();
    const model = await addModel(berth, 'test', 10_000_000);
    const { call, attempt } = berth;
    await run({ berth, call, attempt, model, root, ...project, write: (files) => writeFiles(root, files) });
    const peakMiB = Number(/VmHWM:\s+(\d+)/.exec(readProc(berth.instance.pid, 'status'))?.[1]) / 1024;
    expect(peakMiB).toBeLessThan(RESIDENT_MIB);
    expect(loggedErrors(berth)).toEqual([]);
  } finally {
    await berth.stop();
  }
}

const cores = new Semaphore(2);
const trials = TRIALS.toSorted((a, b) => Number(b.waits ?? false) - Number(a.waits ?? false));

test.concurrent.each(trials.map((trial) => [trial.limit ? `${trial.row}, at ${trial.limit}` : trial.row, trial]))(
  '%s',
  (_title, trial) =>
    trial.waits ? carryOut(trial) : cores.runExclusive(() => carryOut(trial), trial.runsAlone ? 2 : 1),
  900_000,
);
