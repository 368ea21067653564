import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { blocksOf } from './blocks.ts';

test('blocks lose nothing, and never cut a code block', () => {
  const paragraph = `${'word '.repeat(50)}\n\n`;
  const code = `\`\`\`\`md\n${paragraph}\`\`\`\n\n${paragraph}\`\`\`\`\n\n`;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(paragraph, code, '- item\n', '\n')), (pieces) => {
      const blocks = blocksOf(pieces.join(''), true);
      expect(blocks.join('')).toBe(pieces.join(''));
      for (const block of blocks) expect(block.replaceAll(code, '')).not.toContain('`');
    }),
    { seed: 7 },
  );
  expect(blocksOf(paragraph + code + paragraph, true)).toHaveLength(3);
});

test('a list stays whole, and so does a complete text whose links are defined elsewhere in it', () => {
  const words = 'word '.repeat(50);
  expect(blocksOf(`1. ${words}\n\n1. ${words}\n\n- ${words}\n`, true)).toHaveLength(1);
  const linked = `[docs] ${words}\n\n[docs]: https://example.com\n`;
  expect([blocksOf(linked, false).length, blocksOf(linked, true).length]).toEqual([2, 1]);
});
