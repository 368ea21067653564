import {
  CONFLICT_ENDS,
  CONFLICT_MIDDLE,
  CONFLICT_START,
  type ConflictSource,
} from '../../../protocol/files/editor-conflicts.ts';
import { applyHunks, type Hunk, hunksBetween } from './diff.ts';

/** What to put where both sides changed the same lines. */
export type Settle = (mine: string[], theirs: string[]) => string[];

export const preferMine: Settle = (mine) => mine;

export function withMarkers(source: ConflictSource): Settle {
  return (mine, theirs) => [CONFLICT_START, ...mine, CONFLICT_MIDDLE, ...theirs, CONFLICT_ENDS[source]];
}

/** Hunks of both sides that touch the same lines of the base. */
interface Region {
  start: number;
  end: number;
  sides: [Hunk[], Hunk[]];
}

function regionsOf(mine: Hunk[], theirs: Hunk[]): Region[] {
  const all = [
    ...mine.map((hunk) => ({ hunk, side: 0 as const })),
    ...theirs.map((hunk) => ({ hunk, side: 1 as const })),
  ];
  const regions: Region[] = [];
  for (const { hunk, side } of all.sort((a, b) => a.hunk.start - b.hunk.start || a.hunk.end - b.hunk.end)) {
    const last = regions.at(-1);
    // Two changes that start at one place clash even if one only inserts: their order would be a guess.
    const region: Region =
      last && (hunk.start < last.end || hunk.start === last.start)
        ? last
        : { start: hunk.start, end: hunk.end, sides: [[], []] };
    if (region !== last) regions.push(region);
    region.end = Math.max(region.end, hunk.end);
    region.sides[side].push(hunk);
  }
  return regions;
}

/** A three-way merge of LF texts, by line. Changes to neighbouring lines do not clash. */
export function merge(base: string, mine: string, theirs: string, settle: Settle): { text: string; isClean: boolean } {
  if (mine === base || mine === theirs) return { text: theirs, isClean: true };
  if (theirs === base) return { text: mine, isClean: true };
  const lines = base.split('\n');
  let isClean = true;
  const regions = regionsOf(hunksBetween(lines, mine.split('\n')), hunksBetween(lines, theirs.split('\n')));
  const hunks = regions.map(({ start, end, sides }): Hunk => {
    const [ours, others] = [applyHunks(lines, sides[0], start, end), applyHunks(lines, sides[1], start, end)];
    if (sides[0].length === 0) return { start, end, lines: others };
    if (sides[1].length === 0 || hunksBetween(ours, others).length === 0) return { start, end, lines: ours };
    isClean = false;
    return { start, end, lines: settle(ours, others) };
  });
  return { text: applyHunks(lines, hunks).join('\n'), isClean };
}
