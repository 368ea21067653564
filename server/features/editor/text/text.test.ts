import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { applyEdits, spanningEdit } from '../../../protocol/files/editor.ts';
import { resolveConflicts } from '../../../protocol/files/editor-conflicts.ts';
import { frameReader, toFrames } from '../../../protocol/files/editor-frames.ts';
import { tidy } from '../format/editorconfig.ts';
import { editsBetween, unifiedDiff } from './diff.ts';
import { decode, encode } from './encoding.ts';
import { keepEndings, toLf } from './line-endings.ts';
import { merge, preferMine, withMarkers } from './merge.ts';
import { parseUnifiedDiff } from './patch.ts';

const SEEDED = { seed: 7, numRuns: 400 };
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 24, size: 'max' });
const lfText = textOf('a', 'b', '😀', '😁', ' ', '\n', '\n');
const anyEndings = textOf('a', 'b', '\n', '\r\n', '\r');

describe('edits', () => {
  test('lead from one text to the other, and cut no character in half', () => {
    fc.assert(
      fc.property(lfText, lfText, (before, after) => {
        for (const edits of [editsBetween(before, after), [spanningEdit(before, after)]]) {
          expect(applyEdits(before, edits)).toBe(after);
          for (const [from, to, insert] of edits)
            expect(`${insert}|${before.slice(from, to)}`).not.toMatch(/\p{Surrogate}/u);
        }
      }),
      SEEDED,
    );
  });

  test('a diff applies as a patch', () => {
    fc.assert(
      fc.property(lfText, lfText, (before, after) => {
        fc.pre(before !== after);
        expect(parseUnifiedDiff(unifiedDiff('a b.txt', before, after))[0]!.apply(before)).toBe(after);
      }),
      SEEDED,
    );
  });

  test('a long message is sent in frames that hold whole characters', () => {
    const message = { text: `${'😀'.repeat(700_000)}x${'😀'.repeat(700_000)}` };
    const read = frameReader();
    const results = toFrames(message).map((frame) => read(Buffer.from(frame).toString()));
    expect(results).toEqual([undefined, undefined, message]);
  });
});

describe('line endings', () => {
  test('are given back exactly, and never change the lines', () => {
    fc.assert(
      fc.property(anyEndings, anyEndings, (original, other) => {
        expect(keepEndings(toLf(original), original)).toBe(original);
        expect(toLf(keepEndings(toLf(other), original))).toBe(toLf(other));
      }),
      SEEDED,
    );
  });

  test('stay with their lines when one is added and one removed', () => {
    expect(keepEndings('a\nnew\nb\nd\n', 'a\r\nb\nc\r\nd\r')).toBe('a\r\nnew\r\nb\nd\r');
  });
});

describe('merging', () => {
  test('takes changes to different lines, neighbours too', () => {
    const owners = fc.array(fc.constantFrom('nobody', 'mine', 'theirs'), { minLength: 1, maxLength: 12 });
    fc.assert(
      fc.property(owners, (lines) => {
        const text = (...changed: string[]) =>
          lines.map((owner, index) => (changed.includes(owner) ? `${owner} ${index}` : index)).join('\n');
        expect(merge(text(), text('mine'), text('theirs'), preferMine)).toEqual({
          text: text('mine', 'theirs'),
          isClean: true,
        });
      }),
      SEEDED,
    );
  });

  test('keeps both sides of a clash, so that either can be chosen', () => {
    fc.assert(
      fc.property(lfText, lfText, lfText, (base, mine, theirs) => {
        const { text } = merge(base, mine, theirs, withMarkers('disk'));
        expect(resolveConflicts(text, 'mine', () => true)).toBe(merge(base, mine, theirs, preferMine).text);
        expect(resolveConflicts(text, 'theirs', () => true)).toBe(merge(base, theirs, mine, preferMine).text);
      }),
      SEEDED,
    );
  });
});

describe('encodings', () => {
  const CODE = 'export const total = items.reduce((sum, item) => sum + item.price, 0);\n'.repeat(300);
  test.each([
    ['windows-1252', 'café\n'],
    ['windows-1252', 'price £5\n'],
    ['windows-1252', '// © 2020 Acme\nint main() { return 0; }\n'],
    ['windows-1252', `${CODE}// “naïve” – €5\n${CODE}`],
    ['shift_jis', 'こんにちは\n'],
    ['shift_jis', `${CODE}// 日本語のコメント\n${CODE}`],
    ['euc-jp', 'こんにちは、世界。\n'],
    ['euc-kr', '안녕하세요 세계\n'],
    ['gb18030', '你好，世界\n'],
    ['big5', '這是一個繁體中文的測試檔案。\n'],
    ['windows-1251', `${CODE}// Это комментарий на русском\n${CODE}`],
  ])('%s is recognised (%#)', async (encoding, text) => {
    const decoded = await decode(Buffer.from(iconv.encode(text, encoding)));
    expect(decoded?.encoding).toBe(encoding);
    expect(decoded?.text === text).toBe(true);
  });

  test('adding a line keeps every other byte, valid or not', async () => {
    const bytes = fc.uint8Array({ maxLength: 40 }).map((each) => Buffer.from(each));
    await fc.assert(
      fc.asyncProperty(
        bytes,
        fc.constantFrom('utf-8', 'shift_jis', 'windows-1252', 'gb18030', 'euc-kr', 'big5' as const),
        async (original, encoding) => {
          const { text } = (await decode(original, encoding))!;
          const written = await encode(`new\n${text}`, encoding, { text, encoding, bytes: original });
          expect(written).toEqual(Buffer.concat([Buffer.from('new\n'), original]));
        },
      ),
      SEEDED,
    );
  });
});

test('whitespace rules touch only the lines that were edited', () => {
  const style = { indentation: {}, trimsWhitespace: true, wantsFinalNewline: true };
  expect(tidy('old  \nnew \t\nend', 'old  \nend', style)).toBe('old  \nnew\nend');
  expect(tidy('old  \nend! ', 'old  \nend', style)).toBe('old  \nend!\n');
});
