import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { delta } from './delta.ts';
import { found, overview, pageFrom } from './excerpt.ts';
import type { Row } from './rows.ts';
import { passage } from './text.ts';

const BUDGET = 2500;
const options = { seed: 1, numRuns: 60 };
const source = { refOf: (id: number) => `e${100_000 + id}` };
const bytes = (lines: string[]) => Buffer.byteLength(lines.join('\n'));
const pages = fc
  .array(fc.tuple(fc.string({ unit: 'grapheme', maxLength: 12 }), fc.nat(4), fc.boolean(), fc.boolean()), {
    minLength: 1,
    maxLength: 300,
    size: 'max',
  })
  .map((all) =>
    all.map(
      ([text, depth, hasRef, isOnScreen], index): Row => ({
        line: { depth, text: `<${index}>${text}`, id: hasRef ? index + 1 : undefined },
        ...{ source, depth, isOnScreen },
      }),
    ),
  );

test('no view passes its budget', () => {
  fc.assert(
    fc.property(pages, (rows) => {
      expect(bytes(overview(rows, String, BUDGET))).toBeLessThanOrEqual(BUDGET);
      expect(bytes(found(rows, '1', 0, String, BUDGET))).toBeLessThanOrEqual(BUDGET);
      expect(bytes(delta([], rows, String, BUDGET) ?? [])).toBeLessThanOrEqual(BUDGET);
    }),
    options,
  );
});

test('paging reaches every line', () => {
  fc.assert(
    fc.property(pages, (rows) => {
      let all = '';
      for (let from: string | undefined = '0'; from; ) {
        const lines = pageFrom(rows, Number(from), String, BUDGET);
        all += lines.join('\n');
        from = lines.at(-1)!.match(/^… .*from: (\d+)/)?.[1];
      }
      expect(rows.filter((_, index) => !all.includes(`<${index}>`))).toEqual([]);
    }),
    options,
  );
});

test('a delta holds each changed line and no other', () => {
  fc.assert(
    fc.property(pages, fc.nat(), (rows, pick) => {
      const index = pick % rows.length;
      const after = rows.with(index, { ...rows[index]!, line: { ...rows[index]!.line, state: 'checked' } });
      expect(delta(rows, rows, String, BUDGET)).toEqual([]);
      expect(delta(rows, after, String, BUDGET)).toEqual([
        expect.stringMatching(new RegExp(`^<${index}>.*checked$`, 's')),
      ]);
    }),
    options,
  );
});

test('a passage fits, and the next one starts where it ends', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 400, size: 'max' }), (text) => {
      const part = passage(text, 0, 300);
      const from = Number(part.match(/\n… .*from: (\d+)\)$/)?.[1] ?? text.length);
      expect(Buffer.byteLength(part)).toBeLessThanOrEqual(300);
      expect(part.startsWith(text.slice(0, from).trimEnd())).toBe(true);
    }),
    options,
  );
});
