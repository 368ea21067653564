import { linesOf } from './conflicts.ts';
import type { Hunk } from './git.ts';

/** First and last line, from 1. */
export type LineRange = readonly [number, number];

/** A run of lines that are in one text only, or in both, as the `diff` package reports them. */
interface Run {
  count: number;
  added: boolean;
  removed: boolean;
}

/** How many lines come before a hunk's side. */
export function offsetOf(start: number, count: number): number {
  return count === 0 ? start : start - 1;
}

function hunkAt(oldOffset: number, oldLines: number, newOffset: number, newLines: number): Hunk {
  return {
    oldStart: oldOffset + Math.min(1, oldLines),
    oldLines,
    newStart: newOffset + Math.min(1, newLines),
    newLines,
  };
}

/** Lines to compare, in which CRLF and LF are alike. */
export function comparableLines(text: string): string[] {
  return linesOf(text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'));
}

/** Hunks without context. */
export function hunksOf(runs: readonly Run[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [oldOffset, newOffset, oldLines, newLines] = [0, 0, 0, 0];
  for (const { count, added, removed } of [...runs, { count: 0, added: false, removed: false }]) {
    if (added) newLines += count;
    else if (removed) oldLines += count;
    else {
      if (oldLines + newLines > 0) hunks.push(hunkAt(oldOffset, oldLines, newOffset, newLines));
      [oldOffset, newOffset, oldLines, newLines] = [oldOffset + oldLines + count, newOffset + newLines + count, 0, 0];
    }
  }
  return hunks;
}

/**
 * The parts of the hunks that some lines of one side cover. Within a hunk, the sides' lines pair up in order, and
 * the last line takes along what is left over on the other side.
 */
export function narrowHunks(hunks: readonly Hunk[], side: 'old' | 'new', ranges: readonly LineRange[]): Hunk[] {
  return hunks.flatMap((hunk) => {
    const { oldLines, newLines } = hunk;
    const [oldOffset, newOffset] = [offsetOf(hunk.oldStart, oldLines), offsetOf(hunk.newStart, newLines)];
    const [offset, count] = side === 'old' ? [oldOffset, oldLines] : [newOffset, newLines];
    if (count === 0) return ranges.some(([first, last]) => first <= Math.max(1, offset) && last > offset) ? [hunk] : [];
    return ranges.flatMap(([first, last]) => {
      const [from, to] = [
        Math.max(0, first - 1 - offset),
        last >= offset + count ? Number.POSITIVE_INFINITY : last - offset,
      ];
      if (from >= Math.min(to, count)) return [];
      const [oldFrom, newFrom] = [Math.min(from, oldLines), Math.min(from, newLines)];
      return [
        hunkAt(
          oldOffset + oldFrom,
          Math.min(to, oldLines) - oldFrom,
          newOffset + newFrom,
          Math.min(to, newLines) - newFrom,
        ),
      ];
    });
  });
}

/** Where a line of the new side is in the old one, or undefined if a hunk brought it. */
export function oldLineOf(hunks: readonly Hunk[], line: number): number | undefined {
  const last = hunks.findLast(({ newStart, newLines }) => offsetOf(newStart, newLines) < line);
  if (!last) return line;
  const past = line - offsetOf(last.newStart, last.newLines) - last.newLines;
  return past > 0 ? offsetOf(last.oldStart, last.oldLines) + last.oldLines + past : undefined;
}
