import { expect, test } from '@jest/globals';
import { findFileReferences } from './file-references.ts';

test.each([
  ['src/a.ts:3:7 - error', 'src/a.ts:3:7', { path: 'src/a.ts', line: 3, column: 7 }],
  ['app/[id]/page.tsx(12,4): error', 'app/[id]/page.tsx(12,4)', { path: 'app/[id]/page.tsx', line: 12, column: 4 }],
  ['  at run (file:///srv/café.mjs:9:1)', '///srv/café.mjs:9:1', { path: '///srv/café.mjs', line: 9 }],
  ['File "/srv/my app.py", line 5, in x', '"/srv/my app.py", line 5', { path: '/srv/my app.py', line: 5 }],
  [
    'at f (app/(shop)/(.)cart/a.tsx:3:1)',
    'app/(shop)/(.)cart/a.tsx:3:1',
    { path: 'app/(shop)/(.)cart/a.tsx', line: 3 },
  ],
  ['see README.md.', 'README.md', { path: 'README.md', line: undefined }],
])('%s', (text, underlined, expected) => {
  const found = findFileReferences(text);
  expect(found).toMatchObject([expected]);
  expect(text.slice(found[0]!.index).slice(0, found[0]!.length)).toBe(underlined);
});

test('words, versions and hosts are no files', () => {
  expect(findFileReferences('ready in 1.25 s, v8.4.6 at http://example.com/a.js')).toEqual([]);
});
