import { endOf, parentsOf, print, type Row, type Scrub, sizeOf, wordsOf } from './rows.ts';

const GAP_BYTES = 44;
/** A row is shown with at most this many of those that it is nested in. */
const MAX_CONTEXT = 12;
const CLOSING_BYTES = 160;
/** A match brings along this many of the rows nested in it, such as a table row's buttons. */
const ROWS_UNDER_A_MATCH = 6;

/** The rows picked to be shown, within a budget that counts the notes on what lies between them. */
class Excerpt {
  private readonly picked = new Set<number>();
  private readonly parents: number[];
  private left: number;

  constructor(
    private readonly rows: readonly Row[],
    private readonly scrub: Scrub,
    maxBytes: number,
    /** Whether a row is worth showing only because a picked one is nested in it. */
    private readonly isContext: (row: Row) => boolean = () => true,
  ) {
    this.parents = parentsOf(rows);
    this.left = maxBytes - CLOSING_BYTES;
  }

  /** Picks a row and those that it is nested in. Returns false when they do not fit. */
  pick(index: number): boolean {
    const chain: number[] = [];
    for (let each = index; each >= 0 && !this.picked.has(each); each = this.parents[each] ?? -1) {
      if (each === index || (chain.length <= MAX_CONTEXT && this.isContext(this.rows[each] as Row)))
        chain.unshift(each);
    }
    // Nesting so deep that it does not fit must not keep a row from being shown.
    return this.pickAll(chain) || (this.picked.size === 0 && this.pickAll([index]));
  }

  private pickAll(chain: number[]): boolean {
    let cost = 0;
    for (const each of chain) {
      const follows = each === 0 || this.picked.has(each - 1) || chain.includes(each - 1);
      cost += sizeOf(this.rows[each] as Row, this.scrub) + (follows ? 0 : GAP_BYTES);
      if (this.picked.has(each + 1)) cost -= GAP_BYTES;
    }
    if (cost > this.left) return false;
    this.left -= cost;
    for (const each of chain) this.picked.add(each);
    return true;
  }

  /** Picks from `start` towards `end`, which is left out, for as long as rows fit. */
  pickRun(start: number, end: number, step: 1 | -1 = 1): boolean {
    for (let index = start; step * (end - index) > 0; index += step) if (!this.pick(index)) return false;
    return true;
  }

  /** `gap` words a stretch that is left out, given where it starts and ends. */
  lines(gap: (start: number, end: number) => string | undefined): string[] {
    const lines: string[] = [];
    let next = 0;
    for (const index of [...[...this.picked].sort((a, b) => a - b), this.rows.length]) {
      const note = index > next && gap(next, index);
      if (note) lines.push(note);
      const row = this.rows[index];
      if (row) lines.push(print(row, this.scrub, this.rows[0]?.depth));
      next = index + 1;
    }
    return lines;
  }
}

function leftOut(start: number, end: number): string {
  return `… ${end - start} ${end - start === 1 ? 'line' : 'lines'} left out (from: ${start})`;
}

function withAdvice(lines: string[]): string[] {
  const isPartial = lines.some((line) => line.startsWith('… '));
  return isPartial ? [...lines, 'To see more, call browser_observe with find, scope or from.'] : lines;
}

/** What is on screen, then what follows it, then what comes before. */
export function overview(rows: readonly Row[], scrub: Scrub, maxBytes: number): string[] {
  const excerpt = new Excerpt(rows, scrub, maxBytes);
  // The longest unbroken run on screen is the content; shorter ones are headers and sidebars.
  let longest = { start: 0, end: 0 };
  let start = 0;
  rows.forEach(({ isOnScreen }, index) => {
    if (!isOnScreen) start = index + 1;
    else if (index + 1 - start > longest.end - longest.start) longest = { start, end: index + 1 };
  });
  const showsScreen = rows.every(({ isOnScreen }, index) => !isOnScreen || excerpt.pick(index));
  if (showsScreen && excerpt.pickRun(longest.end, rows.length)) excerpt.pickRun(longest.start - 1, -1, -1);
  return withAdvice(excerpt.lines(leftOut));
}

export function pageFrom(rows: readonly Row[], from: number, scrub: Scrub, maxBytes: number): string[] {
  if (from >= rows.length) return [`There are only ${rows.length} lines.`];
  const excerpt = new Excerpt(rows, scrub, maxBytes);
  excerpt.pickRun(from, rows.length);
  return excerpt.lines((start, end) => (start < from ? undefined : leftOut(start, end)));
}

/** The rows that hold the text, or failing that, all of its words. */
export function matchesOf(rows: readonly Row[], wanted: string, scrub: Scrub): number[] {
  const phrase = wanted.toLowerCase().replace(/\s+/g, ' ').trim();
  const texts = rows.map((row) => wordsOf(row, scrub).toLowerCase());
  const having = (parts: string[]): number[] =>
    texts.flatMap((text, index) => (parts.every((part) => text.includes(part)) ? [index] : []));
  const exact = having([phrase]);
  return exact.length > 0 ? exact : having(phrase.split(' '));
}

export function found(rows: readonly Row[], wanted: string, from: number, scrub: Scrub, maxBytes: number): string[] {
  const matches = matchesOf(rows, wanted, scrub).filter((index) => index >= from);
  if (matches.length === 0) return [`Nothing matches in ${rows.length} lines.`];
  const excerpt = new Excerpt(rows, scrub, maxBytes, ({ line }) => line.text.includes(' '));
  const firstLeftOut = matches.find((index) => !excerpt.pick(index));
  if (firstLeftOut === undefined) {
    matches.every((index) => excerpt.pickRun(index, Math.min(endOf(rows, index), index + 1 + ROWS_UNDER_A_MATCH)));
  }
  const lines = excerpt.lines((_start, end) => (end < rows.length ? `… (from: ${end})` : undefined));
  const more = firstLeftOut === undefined ? '' : ` For the rest, repeat with from: ${firstLeftOut}.`;
  return [...lines, `${matches.length} ${matches.length === 1 ? 'match' : 'matches'}.${more}`];
}
