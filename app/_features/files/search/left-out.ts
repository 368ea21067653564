import type { SearchMatch, SearchRange } from '@protocol/files/files.ts';

export interface Occurrence {
  key: string;
  match: SearchMatch;
  range: SearchRange;
}

/** For each file that the user left something out of, all its occurrences at that time. */
export type LeftOut = ReadonlyMap<string, { occurrence: Occurrence; isOut: boolean }[]>;

export function occurrencesOf(matches: readonly SearchMatch[]): Occurrence[] {
  return matches.flatMap((match) =>
    match.ranges.map((range) => ({ key: `/${match.line}:${range.column}:${match.path}`, match, range })),
  );
}

export function byFile(occurrences: readonly Occurrence[]): Map<string, Occurrence[]> {
  const files = new Map<string, Occurrence[]>();
  for (const each of occurrences) files.get(each.match.path)?.push(each) ?? files.set(each.match.path, [each]);
  return files;
}

/** Names that outlast edits to other lines: a line's text, the column, and a count among lines that are alike. */
function namesOf(occurrences: Occurrence[]): string[] {
  const counts = new Map<string, number>();
  return occurrences.map(({ match, range }) => {
    const name = `${range.column} ${match.text}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${counts.get(name)} ${name}`;
  });
}

/** Those that were not left out. Once the file has changed, they are known by their line's text, or else by their order. */
export function stillIn(occurrences: Occurrence[], leftOut: LeftOut): Occurrence[] {
  return [...byFile(occurrences)].flatMap(([path, own]) => {
    const marks = leftOut.get(path);
    if (!marks) return own;
    const [before, now] = [namesOf(marks.map(({ occurrence }) => occurrence)), namesOf(own)];
    const present = new Set(now);
    const lost = marks.filter(({ isOut }, index) => isOut && !present.has(before[index] ?? ''));
    if (lost.length > 0 && marks.length === own.length) return own.filter((_, index) => !marks[index]?.isOut);
    const out = new Set(before.filter((_, index) => marks[index]?.isOut));
    const doubtfulLines = new Set(lost.map(({ occurrence }) => occurrence.match.line));
    return own.filter(({ match }, index) => !out.has(now[index] ?? '') && !doubtfulLines.has(match.line));
  });
}

/** The marks once only `staying` are in. Those that were `replaced` are expected to go from their files. */
export function marked(occurrences: Occurrence[], staying: Occurrence[], replaced: Occurrence[] = []): LeftOut {
  const [stays, gone] = [new Set(staying), new Set(replaced)];
  const files = [...byFile(occurrences.filter((each) => !gone.has(each)))];
  return new Map(
    files
      .filter(([, own]) => own.some((each) => !stays.has(each)))
      .map(([path, own]) => [path, own.map((occurrence) => ({ occurrence, isOut: !stays.has(occurrence) }))]),
  );
}
