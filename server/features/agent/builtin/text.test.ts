import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { slicesOf } from './compaction.ts';
import { estimateTokens } from './fit.ts';
import { recoverCall } from './recover-call.ts';

const SEEDED = { seed: 7, numRuns: 200 };

test('a written call is recovered alone, and never beside other words or for another tool', () => {
  const words = fc.string({ minLength: 1 }).filter((text) => text.trim() !== '');
  fc.assert(
    fc.property(fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.string()), words, (input, prose) => {
      const written = JSON.stringify({ name: 'offered', arguments: input });
      for (const reply of [written, `<tool_call>\n${written}\n</tool_call>`, `\`\`\`json\n${written}\n\`\`\``]) {
        expect(recoverCall(reply, ['offered'])).toEqual({ name: 'offered', json: JSON.stringify(input) });
        expect(recoverCall(reply, ['another'])).toBeUndefined();
        expect(recoverCall(prose + reply, ['offered']) ?? recoverCall(reply + prose, ['offered'])).toBeUndefined();
      }
    }),
    SEEDED,
  );
});

test('slices lose nothing and stay within their limit', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: 'binary', maxLength: 400, size: 'max' })),
      fc.integer({ min: 10, max: 300 }),
      (lines, limit) => {
        const slices = slicesOf(lines, limit);
        expect(slices.join('')).toBe(lines.map((line) => `${line}\n`).join(''));
        for (const slice of slices) expect(estimateTokens(slice)).toBeLessThanOrEqual(limit);
      },
    ),
    SEEDED,
  );
});
