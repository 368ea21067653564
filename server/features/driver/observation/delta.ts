import { diffArrays } from 'diff';
import { print, type Row, type Scrub, sizeOf, wordsOf } from './rows.ts';

/** With more lines added and removed than this, the page is as good as new. It also bounds the comparison's time. */
const MAX_EDITS = 600;
const MAX_GONE_NAMED = 4;
const MAX_GONE_LENGTH = 60;
const CLOSING_BYTES = 1200;

function isSame(a: Row | undefined, b: Row | undefined): boolean {
  if (!a || !b || a.source !== b.source || a.note !== b.note) return false;
  return a.line === b.line || (a.line.id === b.line.id && a.line.text === b.line.text && a.line.state === b.line.state);
}

interface Difference {
  /** Runs of rows that are new or changed. */
  added: Row[][];
  gone: Row[];
}

function compare(before: readonly Row[], after: readonly Row[]): Difference | undefined {
  const shared = Math.min(before.length, after.length);
  let start = 0;
  let end = 0;
  while (start < shared && isSame(before[start], after[start])) start++;
  while (start + end < shared && isSame(before.at(-1 - end), after.at(-1 - end))) end++;
  const [old, fresh] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  if (old.length === 0 || fresh.length === 0) return { added: fresh.length > 0 ? [fresh] : [], gone: old };
  const parts = diffArrays(old, fresh, { comparator: isSame, maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const added = parts.filter((part) => part.added).map(({ value }) => value);
  const shown = added.flat();
  const gone = parts.flatMap((part, index) => {
    if (!part.removed) return [];
    // Text that gave way to other text has changed, and so has an element that is shown again.
    let replaced = parts[index + 1]?.added ? (parts[index + 1]?.value ?? []).filter(({ line }) => !line.id).length : 0;
    return part.value.filter(({ line, source }) =>
      line.id ? !shown.some((row) => row.line.id === line.id && row.source === source) : replaced-- <= 0,
    );
  });
  return { added, gone };
}

function goneLine(gone: Row[], scrub: Scrub): string {
  const named = gone.slice(0, MAX_GONE_NAMED).map((row) => {
    const words = wordsOf({ ...row, line: { ...row.line, state: undefined }, note: undefined }, scrub);
    return words.length > MAX_GONE_LENGTH ? `${words.slice(0, MAX_GONE_LENGTH)}…` : words;
  });
  const rest = gone.length - named.length;
  return `gone: ${named.join('; ')}${rest > 0 ? `; and ${rest} more` : ''}`;
}

/** What changed, or undefined when the page itself would say it better. */
export function delta(
  before: readonly Row[],
  after: readonly Row[],
  scrub: Scrub,
  maxBytes: number,
): string[] | undefined {
  const difference = compare(before, after);
  if (!difference) return undefined;
  const { added, gone } = difference;
  let left = maxBytes - CLOSING_BYTES;
  for (const row of added.flat()) {
    left -= sizeOf(row, scrub);
    if (left < 0) return undefined;
  }
  const lines = added.flatMap((run) => {
    const outdent = Math.min(...run.map(({ depth }) => depth));
    return run.map((row) => print(row, scrub, outdent));
  });
  return gone.length > 0 ? [...lines, goneLine(gone, scrub)] : lines;
}
