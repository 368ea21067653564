import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { mapInParallel } from './parallel.ts';

const items = Array.from({ length: 100 }, (_, index) => index);

async function turns(count: number) {
  for (let turn = 0; turn < count; turn++) await nextTurn();
}

test('results keep their order, whichever ends first', async () => {
  expect(await mapInParallel(items, (item) => turns(item % 7).then(() => -item))).toEqual(items.map((item) => -item));
});

test("a failure begins no more, waits for what is under way, and is the earliest item's", async () => {
  const [begun, ended] = [new Set(), new Set()];
  const working = mapInParallel(items, async (item) => {
    begun.add(item);
    await turns(item === 3 ? 0 : 5);
    ended.add(item);
    if (item === 1 || item === 3) throw new Error(`Item ${item}`);
  });
  await expect(working).rejects.toThrow('Item 1');
  expect(ended).toEqual(begun);
  expect(begun.size).toBeLessThan(10);
});
