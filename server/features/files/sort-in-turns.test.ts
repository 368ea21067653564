import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { SLICE, sortInTurns } from './sort-in-turns.ts';

test('sorts as the built-in sort does, and lets other work run meanwhile', async () => {
  const items = fc.sample(fc.nat(1000), { seed: 7, numRuns: 4 * SLICE + 3 }).map((key, index) => ({ key, index }));
  const compare = (a, b) => a.key - b.key;
  let hasOtherWorkRun = false;
  setImmediate(() => {
    hasOtherWorkRun = true;
  });
  const sorted = await sortInTurns(items, compare);
  expect(hasOtherWorkRun).toBe(true);
  expect(sorted.map(({ index }) => index).join()).toBe(
    items
      .toSorted(compare)
      .map(({ index }) => index)
      .join(),
  );
});
