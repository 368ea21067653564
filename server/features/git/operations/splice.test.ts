import { expect, test } from '@jest/globals';
import { diffArrays } from 'diff';
import fc from 'fast-check';
import { conflictsIn, resolveConflicts } from '../../../protocol/git/conflicts.ts';
import { comparableLines, hunksOf, narrowHunks } from '../../../protocol/git/hunks.ts';
import { reversed, splice } from './splice.ts';

const text = fc
  .tuple(fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', '\n', 'é\n')), fc.constantFrom('', 'a', 'z'))
  .map(([lines, last]) => lines.join('') + last);
const hunksBetween = (before: string, after: string) =>
  hunksOf(diffArrays(comparableLines(before), comparableLines(after)));
const apply = (base: string, source: string, hunks: Parameters<typeof splice>[2]) =>
  splice(Buffer.from(base), Buffer.from(source), hunks).toString();

test('all hunks turn one text into the other, in both directions', () => {
  const property = fc.property(text, text, (before, after) => {
    const hunks = hunksBetween(before, after);
    expect(apply(before, after, hunks)).toBe(after);
    expect(apply(after, before, hunks.map(reversed))).toBe(before);
    expect(apply(before, after, narrowHunks(hunks, 'new', [[1, 1000]]))).toBe(after);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test('chosen lines of a hunk are taken without their neighbours', () => {
  const [before, after] = ['a\nb\nc\nz\n', 'A\nB\nC\nD\nz\n'];
  const hunks = hunksBetween(before, after);
  expect(apply(before, after, narrowHunks(hunks, 'new', [[2, 2]]))).toBe('a\nB\nc\nz\n');
  expect(apply(before, after, narrowHunks(hunks, 'new', [[4, 5]]))).toBe('a\nb\nc\nD\nz\n');
  expect(apply(after, before, narrowHunks(hunks, 'new', [[4, 4]]).map(reversed))).toBe('A\nB\nC\nz\n');
  expect(apply('a\nb\nc\n', '', narrowHunks(hunksBetween('a\nb\nc\n', ''), 'old', [[2, 2]]))).toBe('a\nc\n');
});

test('a byte-order mark stays first, and hunks outside the file are refused', () => {
  const hunk = { oldStart: 0, oldLines: 0, newStart: 1, newLines: 1 };
  expect(apply('\ufeffb\r\n', '\ufeffa\r\nb\r\n', [hunk])).toBe('\ufeffa\r\nb\r\n');
  expect(() => apply('b\n', 'a\n', [{ ...hunk, newLines: 2 }])).toThrow('outside the file');
});

test('conflicts are found in any text, and resolving them leaves the rest untouched', () => {
  const property = fc.property(text, text, text, fc.boolean(), (around, first, second, hasBase) => {
    const [plain, ours, theirs] = [`${around}\n=======\n`, `${first}\n`, `${second}\n`];
    const block = `<<<<<<< HEAD\n${ours}${hasBase ? '||||||| base\nold\n' : ''}=======\n${theirs}>>>>>>> topic\n`;
    const whole = plain + block + block + around;
    expect(resolveConflicts(whole, 'both')).toBe(plain + ours + theirs + ours + theirs + around);
    expect(resolveConflicts(whole, 'theirs', conflictsIn(whole)[1].line)).toBe(plain + block + theirs + around);
    expect(resolveConflicts(`<<<<<<< open\n${around}`, 'ours')).toBe(`<<<<<<< open\n${around}`);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});
