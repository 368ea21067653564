import { expect, test } from '@jest/globals';
import { fuzzTools } from './testing/tools.ts';

test('every tool that only reads answers odd arguments with a result or a clear error', async () => {
  const isQuick = ({ readOnly, name }) => readOnly && !/_(wait|follow|load|doctor)$/.test(name);
  const { faults, tools, succeeded } = await fuzzTools(6, isQuick);
  expect(faults).toEqual([]);
  expect(succeeded.size / tools).toBeGreaterThan(0.6);
}, 300_000);
