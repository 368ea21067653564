import type { SearchMatch } from '../../../protocol/files/files.ts';

/** One occurrence of the query. */
export interface Hit {
  path: string;
  line: number;
  column: number;
  /** The whole line on which it starts, without its ending. */
  lineText: string;
  matched: string;
  replacement: string | undefined;
}

/** Ripgrep gives `bytes` in place of `text` for what is not UTF-8. */
interface Data {
  text?: string;
}

export interface MatchRecord {
  path: Data;
  lines: Data;
  line_number: number;
  submatches: { match: Data; replacement?: Data; start: number }[];
}

/** A long line is shown in excerpts of this many characters, each starting a little before its first occurrence. */
const EXCERPT = 300;
const LEAD = 60;

export function parseMatchRecord(record: string): MatchRecord | undefined {
  return record.startsWith('{"type":"match"') ? JSON.parse(record).data : undefined;
}

/** What ends the lines of a whole file. To ripgrep, one that has only CRs is a single line. */
export function lineBreakOf(text: string): string {
  return text.includes('\n') ? '\n' : '\r';
}

/** The first `limit` occurrences in a record, whose text may span several lines. */
export function hitsOf(path: string, { lines, line_number, submatches }: MatchRecord, limit: number): Hit[] {
  const text = lines.text ?? '';
  const bytes = Buffer.byteLength(text) === text.length ? undefined : Buffer.from(text);
  const texts = text.split(line_number === 1 ? lineBreakOf(text) : '\n');
  const hits: Hit[] = [];
  let [byte, offset, index, lineStart] = [0, 0, 0, 0];
  for (const { match, replacement, start } of submatches) {
    if (hits.length >= limit) break;
    if (match.text === undefined) continue;
    offset += bytes ? bytes.toString('utf8', byte, start).length : start - byte;
    byte = start;
    while (offset > lineStart + (texts[index]?.length ?? Infinity)) lineStart += (texts[index++]?.length ?? 0) + 1;
    const lineText = texts[index] ?? '';
    hits.push({
      path,
      line: line_number + index,
      column: offset - lineStart + 1,
      lineText: lineText.endsWith('\r') ? lineText.slice(0, -1) : lineText,
      matched: match.text,
      replacement: replacement?.text,
    });
  }
  return hits;
}

/** Gathers the occurrences of one line, or of one excerpt of it. */
export function matchesOf(hits: readonly Hit[]): SearchMatch[] {
  const matches: SearchMatch[] = [];
  for (const { path, line, column, lineText, matched, replacement } of hits) {
    const range = { column, length: matched.length, replacement };
    const last = matches.at(-1);
    const end = Math.min(column + matched.length, lineText.length + 1);
    if (last?.path === path && last.line === line && end <= last.textColumn + last.text.length) {
      last.ranges.push(range);
      continue;
    }
    const start = lineText.length <= EXCERPT ? 0 : Math.max(0, column - 1 - LEAD);
    matches.push({ path, line, text: lineText.slice(start, start + EXCERPT), textColumn: start + 1, ranges: [range] });
  }
  return matches;
}
