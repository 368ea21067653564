const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;
/** Short paragraphs are joined, since each block is a parser's run and an element. */
const MIN_BLOCK = 200;
/** Not an indented line or a list's item, which belong to what is above them. */
const BLOCK_START = /^(?![-*+]\s|\d+[.)]\s)\S/;
/** Of a link or a footnote, which any part of the text may refer to. */
const DEFINITION = /^ {0,3}\[[^\]]+\]:/;

/**
 * Cuts Markdown at blank lines outside code, so that a growing text has only its last block parsed again, and none
 * when it is complete, unless its blocks depend on each other.
 */
export function blocksOf(markdown: string, isComplete: boolean): string[] {
  const blocks = [''];
  let fence: string | undefined;
  let wasBlank = false;
  for (const line of markdown.split(/(?<=\n)/)) {
    if (isComplete && !fence && DEFINITION.test(line)) return [markdown];
    if (wasBlank && !fence && BLOCK_START.test(line) && (blocks.at(-1)?.length ?? 0) >= MIN_BLOCK) blocks.push('');
    blocks[blocks.length - 1] += line;
    const [, mark, rest] = FENCE.exec(line.trimEnd()) ?? [];
    if (mark && !fence) fence = mark;
    else if (mark && fence && mark.startsWith(fence) && !rest) fence = undefined;
    wasBlank = line.trim() === '';
  }
  return blocks;
}
