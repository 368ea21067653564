import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { linkTo, targetOf } from '../../../protocol/agents/knowledge-paths.ts';
import { chunksOf } from './chunks.ts';
import { MAX_CHUNK_CHARACTERS } from './section.ts';
import { termsOf, wordsOf } from './words.ts';

const places = (text, layout) => chunksOf(text, layout).map((each) => [each.heading, each.startLine, each.endLine]);
const body = (lines, indent) => `${indent}total += compute(the, next, value);\n`.repeat(lines);

test('identifiers are split into words, in any script', () => {
  expect(wordsOf('parseHTTPResponse max_retry')).toEqual(
    'parse HTTP Response parseHTTPResponse max retry maxretry'.split(' '),
  );
  expect(wordsOf('Größe 数据库连接')).toEqual(['Größe', '数据', '据库', '库连', '连接']);
  expect(termsOf('Where is the "user" OR NEAR(login)?')).toEqual(['user', 'near', 'login']);
});

test('code is cut at functions with their comments, and a large class at its methods', () => {
  const small = `/** One. */\nexport function one() {\n${body(5, '  ')}}\n\n// Two.\nconst two = () => {\n${body(5, '  ')}};\n`;
  expect(places(small, 'code')).toEqual([
    ['function one', 1, 8],
    ['const two', 10, 17],
  ]);
  const python = `class Cart:\n    def add(self):\n${body(25, '        ')}\n    @cached\n    def total(self):\n${body(25, '        ')}`;
  expect(places(python, 'code')).toEqual([
    ['class Cart › def add', 1, 27],
    ['class Cart › def total', 29, 55],
  ]);
});

test('prose is cut at headings outside fences, and each part of a table carries its header', () => {
  expect(places('# Guide\n## Install\n```sh\n# not one\n```\n\nUse\n---\nRun it.', 'prose')).toEqual([
    ['Guide › Install', 1, 5],
    ['Guide › Use', 7, 9],
  ]);
  const headings = chunksOf(`sku,price\n${'widget,12\n'.repeat(200)}`, 'table').map(({ heading }) => heading);
  expect(headings).toEqual(['sku,price', 'sku,price']);
});

test('chunks are bounded, lie on the lines that they name, and lose no text', () => {
  const line = fc.oneof(
    fc.constantFrom('', '# Title', '```', '---', 'function a() {', '  if (b) {', '    c();', '  }', '}', '// note'),
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('  word'.repeat(100), 'x😀'.repeat(700)),
  );
  const layouts = fc.constantFrom('code', 'prose', 'table', 'pages');
  fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), layouts, fc.constantFrom('\n', '\r\n'), (lines, layout, end) => {
      const chunks = chunksOf(lines.join(end), layout);
      for (const { text, startLine, endLine } of chunks) {
        expect(text.length).toBeLessThanOrEqual(MAX_CHUNK_CHARACTERS);
        expect(text).not.toMatch(/\p{Surrogate}/u);
        expect(lines.slice(startLine - 1, endLine).join('\n')).toContain(text);
      }
      const squeezed = (parts) => parts.join('').replace(/\s/g, '');
      expect(squeezed(chunks.map(({ text }) => text))).toBe(squeezed(lines));
    }),
    { seed: 11, numRuns: 150 },
  );
});

test('a link leads back to its path, whatever that holds', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme-ascii', minLength: 1 }), (path) => {
      expect(linkTo(path, 3)).not.toMatch(/[\s()<>]/);
      expect(targetOf(linkTo(path, 3))).toEqual({ path, line: 3 });
    }),
    { seed: 11 },
  );
});
