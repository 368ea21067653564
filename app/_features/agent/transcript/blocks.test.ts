import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { blocksOf } from './blocks.ts';

test('blocks lose nothing, and never cut a code block', () => {
  const paragraph = `${'word '.repeat(50)}\n\n`;
  const code = `\`\`\`\`md\n${paragraph}\`\`\`\n\n${paragraph}\`\`\`\`\n\n`;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(paragraph, code, '- item\n', '\n')), (pieces) => {
      const blocks = blocksOf(pieces.join(''));
      expect(blocks.join('')).toBe(pieces.join(''));
      for (const block of blocks) expect(block.replaceAll(code, '')).not.toContain('`');
    }),
    { seed: 7 },
  );
  expect(blocksOf(paragraph + code + paragraph)).toHaveLength(3);
});
