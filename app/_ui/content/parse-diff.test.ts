import { expect, test } from '@jest/globals';
import { createPatch } from 'diff';
import fc from 'fast-check';
import { parseDiff, withPlainGaps } from './parse-diff.ts';

test('every changed line is shown at its number, even one that looks like a header', () => {
  const line = fc.constantFrom('a', 'b', '', '-- a/x', '++ b/x', 'diff --git', '@@ -1 +1 @@', 'index 1');
  const file = fc.array(line, { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(file, file, (before, after) => {
      fc.pre(before.join('\n') !== after.join('\n'));
      const patch = createPatch('x', `${before.join('\n')}\n`, `${after.join('\n')}\n`, '', '', { context: 99 });
      const lines = parseDiff(patch).filter(({ kind }) => kind !== 'note');
      expect(lines.filter(({ kind }) => kind !== 'added').map(({ text }) => text)).toEqual(before);
      expect(lines.filter(({ kind }) => kind !== 'removed').map(({ number, text }) => [number, text])).toEqual(
        after.map((text, index) => [index + 1, text]),
      );
    }),
    { seed: 1 },
  );
});

test('files are named when there are several', () => {
  const diff = '--- a/one\n+++ b/one\n@@ -1 +1 @@\n-a\n+b\n--- a/two\n+++ /dev/null\n@@ -1 +0,0 @@\n-c\n';
  const notes = parseDiff(diff).filter(({ kind, text }) => kind === 'note' && !text.startsWith('@@'));
  expect(notes.map(({ text }) => text)).toEqual(['one', 'two']);
});

test("a hunk's header becomes a gap, but a line that looks like one stays", () => {
  const lines = withPlainGaps(parseDiff('@@ -1 +1 @@\n-a\n+@@ -1 +1 @@\n@@ -9 +9 @@ main\n b\n'));
  expect(lines.map(({ text }) => text)).toEqual(['a', '@@ -1 +1 @@', '⋯ main', 'b']);
});
