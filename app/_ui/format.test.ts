import { expect, test } from '@jest/globals';
import { describeValue } from './format.ts';

test('lists and objects read as words, and what is nested stays apart', () => {
  expect(describeValue(['a.ts', 'b.ts'])).toBe('a.ts, b.ts');
  expect(describeValue([])).toBe('none');
  expect(describeValue([{ line: 1, tags: ['x', null] }, { line: 2 }])).toBe('(line: 1, tags: (x, null)), (line: 2)');
});
