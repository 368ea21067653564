import { MAX_CHUNK_CHARACTERS, type Section, trailOf } from './section.ts';

/** Comments, decorators and attributes, which belong to the declaration below them. */
const PREAMBLE = /^\s*(\/\/|\/\*|\*|#|@|--|<!--)/;
const CONTINUATION = /^\s*([)\]}{.|&?:]|<\/|(end|else|elif|except|finally)\b)/;
/** A section smaller than this says too little to be found alone. */
const MIN_CHARACTERS = 160;
const MAX_DEPTH = 4;

interface Block {
  from: number;
  to: number;
  /** The line that opens it, after its preamble. */
  head: number;
  size: number;
  hasBody: boolean;
}

/** The statements at the outermost indentation. Formatted code shows its structure so in every language. */
function blocksOf(lines: string[], from: number, to: number, firstHead: number): Block[] {
  let margin = Number.POSITIVE_INFINITY;
  for (const line of lines.slice(firstHead, to)) {
    const indent = line.search(/\S/);
    if (indent >= 0 && !CONTINUATION.test(line) && !PREAMBLE.test(line)) margin = Math.min(margin, indent);
  }
  let block: Block = { from, to, head: -1, size: 0, hasBody: false };
  const blocks = [block];
  for (let index = from; index < to; index++) {
    const line = lines[index] ?? '';
    const indent = line.search(/\S/);
    const isOuter = index >= firstHead && indent === margin && !CONTINUATION.test(line);
    if (isOuter && block.head >= 0) {
      block.to = index;
      block = { from: index, to, head: -1, size: 0, hasBody: false };
      blocks.push(block);
    }
    if (isOuter && !PREAMBLE.test(line)) block.head = index;
    block.hasBody ||= block.head >= 0 && indent > margin;
    block.size += line.length + 1;
  }
  return blocks;
}

function nameOf(line = ''): string {
  return line
    .trim()
    .slice(0, 100)
    .replace(/^((export|default|public|private|static|async|pub) )+/, '')
    .replace(/\s*([({<=].*|:)$/, '');
}

function sectionsIn(lines: string[], blocks: Block[], trail: string[]): Section[] {
  const sections: Section[] = [];
  let open: { section: Section; size: number; hasBody: boolean } | undefined;
  for (const { from, to, head, size, hasBody } of blocks) {
    const names = hasBody ? [...trail, nameOf(lines[head])] : trail;
    if (hasBody && size > MAX_CHUNK_CHARACTERS && trail.length < MAX_DEPTH) {
      for (const inner of sectionsIn(lines, blocksOf(lines, from, to, head + 1), names)) sections.push(inner);
      open = undefined;
    } else if (
      open &&
      open.size + size <= MAX_CHUNK_CHARACTERS &&
      (open.hasBody && hasBody
        ? open.size + size < MIN_CHARACTERS
        : open.size < MIN_CHARACTERS || !(open.hasBody || hasBody))
    ) {
      open.section.to = to;
      if (hasBody && !open.hasBody) open.section.heading = trailOf(names);
      open.size += size;
      open.hasBody ||= hasBody;
    } else {
      open = { section: { from, to, heading: trailOf(names) }, size, hasBody };
      sections.push(open.section);
    }
  }
  return sections;
}

/** A section for each function or class with its comments, and for each member of one that is too large. */
export function codeSections(lines: string[]): Section[] {
  return sectionsIn(lines, blocksOf(lines, 0, lines.length, 0), []);
}
