import { codeSections } from './code-sections.ts';
import { proseSections } from './prose-sections.ts';
import { MAX_CHUNK_CHARACTERS, type Section } from './section.ts';

export type Layout = 'code' | 'prose' | 'table' | 'pages';

export interface Chunk {
  startLine: number;
  endLine: number;
  page: number | null;
  heading: string;
  text: string;
}

/** Begins each page of a PDF's text but the first. */
export const PAGE_BREAK = '\f';
const MAX_HEADING = 200;

export function layoutOf(name: string, otherwise: Layout): Layout {
  if (/\.pdf$/i.test(name)) return 'pages';
  if (/\.[ct]sv$/i.test(name)) return 'table';
  return /\.(md|mdx|markdown|txt|rst|adoc|docx)$/i.test(name) ? 'prose' : otherwise;
}

function pageSections(lines: string[]): Section[] {
  const starts = lines.flatMap((line, index) => (index === 0 || line.startsWith(PAGE_BREAK) ? [index] : []));
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? lines.length, heading: '', page: index + 1 }));
}

const SECTIONS: Record<Layout, (lines: string[]) => Section[]> = {
  code: codeSections,
  prose: proseSections,
  pages: pageSections,
  table: (lines) => [{ from: 0, to: lines.length, heading: lines[0] ?? '' }],
};

/** Where the chunk that begins at `from` ends: at the section's end, else after a paragraph, else after a line. */
function endOfChunk(lines: string[], from: number, to: number): number {
  let size = 0;
  let afterParagraph: number | undefined;
  for (let index = from; index < to; index++) {
    const line = lines[index] ?? '';
    size += line.length + 1;
    if (size > MAX_CHUNK_CHARACTERS) return afterParagraph ?? Math.max(index, from + 1);
    if (!line.trim() && size > MAX_CHUNK_CHARACTERS / 3) afterParagraph = index;
  }
  return to;
}

/** Cuts a line that is too long by itself, between words where it has any. */
function* piecesOf(text: string): Generator<string> {
  for (let from = 0; from < text.length; ) {
    let piece = text.slice(from, from + MAX_CHUNK_CHARACTERS);
    if (from + piece.length < text.length)
      piece = piece.slice(0, piece.lastIndexOf(' ') + 1 || undefined).replace(/[\ud800-\udbff]$/, '');
    yield piece;
    from += piece.length;
  }
}

/** Cuts a text along its structure. Lines are counted from 1, as in an editor. */
export function chunksOf(text: string, layout: Layout): Chunk[] {
  const lines = text.split(/\r\n?|\n/);
  const chunks: Chunk[] = [];
  for (const { from, to, heading, page = null } of SECTIONS[layout](lines)) {
    for (let start = from; start < to; ) {
      let end = start + 1;
      if (lines[start]?.trim()) {
        end = endOfChunk(lines, start, to);
        while (!lines[end - 1]?.trim()) end--;
        const place = { startLine: start + 1, endLine: end, page, heading: heading.slice(0, MAX_HEADING) };
        const whole = lines.slice(start, end).join('\n');
        for (const piece of piecesOf(page ? whole.replace(PAGE_BREAK, '') : whole))
          chunks.push({ ...place, text: piece });
      }
      start = end;
    }
  }
  return chunks;
}
