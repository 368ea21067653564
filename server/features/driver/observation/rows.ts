import type { Line } from '../page/api.ts';

/** A document, as far as an observation needs to know it. */
export interface Source {
  /** The ref of one of its elements, made on first use. */
  refOf(id: number): string;
}

/** A line of some frame, at its place in the whole page. */
export interface Row {
  line: Line;
  source: Source;
  depth: number;
  isOnScreen: boolean;
  /** What the server adds to the line's state: why a frame is not shown, or a secret's value or its mask. */
  note?: string | undefined;
}

/** Removes from a text what this caller may not see. */
export type Scrub = (text: string) => string;

/** Deeper rows are indented no further. */
const MAX_INDENT = 12;
/** The room that a ref takes, with its brackets and the line break. */
const REF_BYTES = 12;

/** Page text that looks like a ref must not pass for one. */
function defuse(text: string): string {
  return text.replace(/\[(e\d+)\]/g, '($1)');
}

export function wordsOf({ line, note }: Row, scrub: Scrub, ref = ''): string {
  const state = [line.state, note].filter(Boolean).join(' ');
  return [defuse(scrub(line.text)), ref, defuse(scrub(state))].filter(Boolean).join(' ');
}

/** What a person reads in a row: its name or text, and its value, with none of the outline's notation. */
export function shownIn({ line, note }: Row, scrub: Scrub): string {
  const text = scrub(line.text);
  if (!line.hasRole) return text;
  const [, plain, name = ''] = /^[^ :]+(?:: (.*)| "(.*)")?$/s.exec(text) ?? [];
  const [, value = ''] = /(?:^| )value="((?:[^"\\]|\\.)*)"/.exec(scrub(`${line.state} ${note}`)) ?? [];
  return `${plain ?? name.replaceAll('\\"', '"')} ${value.replace(/\\[nrt]|\\(.)/g, (_, escaped = ' ') => escaped)}`;
}

function indentOf(depth: number): string {
  return ' '.repeat(Math.max(0, Math.min(depth, MAX_INDENT)));
}

export function print(row: Row, scrub: Scrub, outdent = 0): string {
  const { id } = row.line;
  return indentOf(row.depth - outdent) + wordsOf(row, scrub, id === undefined ? '' : `[${row.source.refOf(id)}]`);
}

/** At least the size of `print`'s text, found without making a ref for a row that may not be shown. */
export function sizeOf(row: Row, scrub: Scrub): number {
  return Buffer.byteLength(indentOf(row.depth) + wordsOf(row, scrub)) + (row.line.id === undefined ? 1 : REF_BYTES);
}

/** For each row, the index of the row that it is nested in, or -1. */
export function parentsOf(rows: readonly Row[]): number[] {
  const open: number[] = [];
  return rows.map(({ depth }, index) => {
    while (open.length > 0 && (rows[open.at(-1) ?? 0]?.depth ?? 0) >= depth) open.pop();
    open.push(index);
    return open.at(-2) ?? -1;
  });
}

/** The index just past the rows nested in this one. */
export function endOf(rows: readonly Row[], index: number): number {
  const depth = rows[index]?.depth ?? 0;
  let end = index + 1;
  while ((rows[end]?.depth ?? -1) > depth) end++;
  return end;
}
