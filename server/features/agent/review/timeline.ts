import { merge, preferMine } from '../../editor/index.ts';

/** LF text, or null for no file. */
export type Text = string | null;
export type Author = 'agent' | 'other' | 'unclear';

/** One change to a file. */
export interface Segment {
  author: Author;
  before: Text;
  after: Text;
}

/**
 * A file's whole way through a turn: the writes that Berth saw, and between them the changes that it did not,
 * whose author `guess` names. `ends` is the file at the turn's two checkpoints, if they hold it.
 */
export function timelineOf(
  writes: Segment[],
  ends: { before: Text; after: Text } | undefined,
  guess: (before: Text, after: Text) => Author,
): Segment[] {
  const timeline: Segment[] = [];
  let now = ends ? ends.before : (writes[0]?.before ?? null);
  const reach = (author: Author, after: Text): void => {
    if (after === now) return;
    const last = timeline.at(-1);
    if (last?.author === author) last.after = after;
    else timeline.push({ author, before: now, after });
    now = after;
  };
  for (const { author, before, after } of writes) {
    reach(guess(now, before), before);
    reach(author, after);
  }
  if (ends) reach(guess(now, ends.after), ends.after);
  return timeline.filter(({ before, after }) => before !== after);
}

/** `text` with these changes taken out, the latest first. Undefined when that would overwrite someone else's work. */
export function reverse(segments: Segment[], text: Text): Text | undefined {
  let now = text;
  for (const { before, after } of segments.toReversed()) {
    if (now === after || now === before) now = before;
    else if (now === null || before === null || after === null) return undefined;
    else {
      const merged = merge(after, now, before, preferMine);
      if (!merged.isClean) return undefined;
      now = merged.text;
    }
  }
  return now;
}
