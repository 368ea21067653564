import { expect, test } from '@jest/globals';
import { marked, occurrencesOf, stillIn } from './left-out.ts';

const found = (content: string) =>
  occurrencesOf(
    content.split('\n').map((text, index) => ({
      path: 'a.css',
      line: index + 1,
      text,
      textColumn: 1,
      ranges: [...text.matchAll(/red/g)].map(({ index: at }) => ({ column: at + 1, length: 3 })),
    })),
  );

test.each([
  ['a line is added above', 'red\nred red', 1, undefined, 'a red\nred\nred red', ['1:3', '2:1', '3:5']],
  ['one before it on its line is replaced', 'red red\nred', 1, 0, 'blue red\nred', ['2:1']],
  ['a line just like its own is replaced', 'red\nred\nred', 1, 0, 'blue\nred\nred', ['3:1']],
  ['the replacement holds the query', 'red red\nred', 1, 0, 'dark-red red\nred', ['2:1']],
])('a result stays left out when %s', (_, before, out, replaced, after, expected) => {
  const all = found(before);
  const leftOut = marked(all, all.toSpliced(out, 1), replaced === undefined ? [] : [all[replaced]]);
  expect(stillIn(found(after), leftOut).map(({ match, range }) => `${match.line}:${range.column}`)).toEqual(expected);
});
