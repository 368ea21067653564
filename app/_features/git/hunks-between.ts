import type { Hunk } from '@protocol/git/git.ts';
import { comparableLines, hunksOf } from '@protocol/git/hunks.ts';
import { diffArrays } from 'diff';

/** Comparing runs on the page's own thread. */
const PATIENCE_MS = 300;

/** Undefined where the texts differ too much to be compared at once. */
export function hunksBetween(before: string, after: string): Hunk[] | undefined {
  const runs = diffArrays(comparableLines(before), comparableLines(after), { timeout: PATIENCE_MS });
  return runs && hunksOf(runs);
}
