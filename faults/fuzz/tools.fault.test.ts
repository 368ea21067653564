import { expect, test } from '@jest/globals';
import { fuzzTools } from './testing/tools.ts';

test('every tool answers odd arguments with a result or a clear error', async () => {
  const { faults, tools, succeeded } = await fuzzTools(30, () => true);
  console.log(`Some call succeeded for ${succeeded.size} of ${tools} tools.`);
  expect(faults).toEqual([]);
  expect(succeeded.size / tools).toBeGreaterThan(0.75);
}, 1_800_000);
