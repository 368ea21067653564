const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;
/** Short paragraphs are joined, since each block is a parser's run and an element. */
const MIN_BLOCK = 200;

/** Cuts Markdown at blank lines outside code, so that a growing text has only its last block parsed again. */
export function blocksOf(markdown: string): string[] {
  const blocks = [''];
  let fence: string | undefined;
  let wasBlank = false;
  for (const line of markdown.split(/(?<=\n)/)) {
    if (wasBlank && !fence && /^\S/.test(line) && (blocks.at(-1)?.length ?? 0) >= MIN_BLOCK) blocks.push('');
    blocks[blocks.length - 1] += line;
    const [, mark, rest] = FENCE.exec(line.trimEnd()) ?? [];
    if (mark && !fence) fence = mark;
    else if (mark && fence && mark.startsWith(fence) && !rest) fence = undefined;
    wasBlank = line.trim() === '';
  }
  return blocks;
}
