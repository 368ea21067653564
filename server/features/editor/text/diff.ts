import { diffArrays, formatPatch, type StructuredPatch, structuredPatch } from 'diff';
import { spanningEdit, type TextEdit } from '../../../protocol/files/editor.ts';

/** `lines` take the place of the old lines from `start` up to `end`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** The search for the shortest diff is quadratic in its length. Past this, all that differs counts as one hunk. */
const MAX_CHANGED_LINES = 2000;
/** It also grows with the lines between the changes, and holds up the whole server meanwhile. */
const MAX_DIFF_MS = 1000;
const DIFF_LIMITS = { maxEditLength: MAX_CHANGED_LINES, timeout: MAX_DIFF_MS };

export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before[before.length - tail - 1] === after[after.length - tail - 1]) tail++;
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  if (removed.length + added.length === 0) return [];
  const parts = removed.length > 0 && added.length > 0 && diffArrays(removed, added, DIFF_LIMITS);
  if (!parts) return [{ start: head, end: head + removed.length, lines: added }];

  const hunks: Hunk[] = [];
  let position = head;
  for (const part of parts) {
    if (part.added || part.removed) {
      const last = hunks.at(-1);
      const hunk = last?.end === position ? last : { start: position, end: position, lines: [] };
      if (hunk !== last) hunks.push(hunk);
      if (part.added) hunk.lines = part.value;
      else hunk.end += part.count;
    }
    if (!part.added) position += part.count;
  }
  return hunks;
}

export function applyHunks(lines: readonly string[], hunks: readonly Hunk[], start = 0, end = lines.length): string[] {
  const pieces: string[][] = [];
  let done = start;
  for (const hunk of hunks) {
    pieces.push(lines.slice(done, hunk.start), hunk.lines);
    done = hunk.end;
  }
  return [...pieces, lines.slice(done, end)].flat();
}

/** For each line of `after`: the index of the line of `before` that it is or replaces, or -1 for a new one. */
export function lineOrigins(before: readonly string[], after: readonly string[]): Int32Array {
  const origins = new Int32Array(after.length);
  let from = 0;
  let to = 0;
  for (const { start, end, lines } of hunksBetween(before, after)) {
    while (from < start) origins[to++] = from++;
    for (let index = 0; index < lines.length; index++) origins[to++] = start + index < end ? start + index : -1;
    from = end;
  }
  while (to < after.length) origins[to++] = from++;
  return origins;
}

/** Small edits from one LF text to another, so that cursors in what stays keep their places. */
export function editsBetween(before: string, after: string): TextEdit[] {
  if (before === after) return [];
  const lines = before.split(/(?<=\n)/);
  let line = 0;
  let offset = 0;
  const offsetOf = (target: number): number => {
    for (; line < target; line++) offset += lines[line]?.length ?? 0;
    return offset;
  };
  return hunksBetween(lines, after.split(/(?<=\n)/)).map((hunk) => {
    const start = offsetOf(hunk.start);
    const [from, to, insert] = spanningEdit(before.slice(start, offsetOf(hunk.end)), hunk.lines.join(''));
    return [start + from, start + to, insert];
  });
}

/** A diff for a person to read. `null` stands for no file. */
export function unifiedDiff(path: string, before: string | null, after: string | null): string {
  const names = [before === null ? '/dev/null' : `a/${path}`, after === null ? '/dev/null' : `b/${path}`] as const;
  const options = { context: 3, ...DIFF_LIMITS };
  const patch = structuredPatch(...names, before ?? '', after ?? '', undefined, undefined, options);
  return formatPatch(patch ?? wholeFilePatch(names, before, after)).replace(/^=+\n/, '');
}

function wholeFilePatch(
  [oldFileName, newFileName]: readonly [string, string],
  before: string | null,
  after: string | null,
): StructuredPatch {
  const marked = (sign: string, text: string | null): string[] =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line)
      : [];
  const [removed, added] = [marked('-', before), marked('+', after)];
  const hunk = {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: removed.concat(added),
  };
  return { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks: [hunk] };
}
