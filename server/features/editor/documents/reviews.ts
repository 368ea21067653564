import type { Database } from '../../../core/index.ts';
import type { ReviewHunk } from '../../../protocol/files/editor.ts';
import type { FileRef } from '../disk/reader.ts';
import { applyHunks, hunksBetween } from '../text/diff.ts';
import { merge, preferMine } from '../text/merge.ts';

/** A file's LF text without, and with, the agents' edits that wait to be kept or undone. */
export interface Review {
  callerName: string;
  before: string;
  after: string;
}

/** Hunks are worked out anew as the user types, so an edit to a longer file shows in its history only. */
const MAX_REVIEWED_LENGTH = 1024 * 1024;
const MAX_REVIEWS = 1000;
/** Finding the oldest reads every review's text, which is too much for each write. */
const PRUNED_AT_ONCE = 100;

/** `text` without the edits under review. Lines that have been changed again since count as kept. */
export function withoutEdits({ before, after }: Review, text: string): string {
  return merge(after, text, before, preferMine).text;
}

export function reviewHunks(review: Review, text: string): ReviewHunk[] {
  const hunks = hunksBetween(text.split('\n'), withoutEdits(review, text).split('\n'));
  return hunks.map(({ start, end, lines }) => ({ line: start + 1, added: end - start, removed: lines }));
}

/** `text` with these hunks taken back. */
export function undoHunks(text: string, hunks: readonly ReviewHunk[]): string {
  const reverse = hunks.map(({ line, added, removed }) => ({ start: line - 1, end: line - 1 + added, lines: removed }));
  return applyHunks(text.split('\n'), reverse).join('\n');
}

export class Reviews {
  constructor(private readonly db: Database) {}

  read({ projectId, path }: FileRef): Promise<Review | null> {
    return this.db.editReview.findUnique({ where: { projectId_path: { projectId, path } } });
  }

  /** Adds an agent's write to what waits for the user. */
  async add(ref: FileRef, edit: Review): Promise<void> {
    if (Math.max(edit.before.length, edit.after.length) > MAX_REVIEWED_LENGTH) return this.write(ref, null);
    const waiting = await this.read(ref);
    await this.write(ref, waiting ? { ...edit, before: withoutEdits(waiting, edit.before) } : edit);
    if (waiting || (await this.db.editReview.count()) <= MAX_REVIEWS + PRUNED_AT_ONCE) return;
    const oldest = await this.db.editReview.findFirst({
      orderBy: { updatedAt: 'desc' },
      skip: MAX_REVIEWS,
      select: { updatedAt: true },
    });
    if (oldest) await this.db.editReview.deleteMany({ where: { updatedAt: { lte: oldest.updatedAt } } });
  }

  async write({ projectId, path }: FileRef, review: Review | null): Promise<void> {
    if (!review || review.before === review.after)
      return void (await this.db.editReview.deleteMany({ where: { projectId, path } }));
    const { callerName, before, after } = review;
    const update = { callerName, before, after };
    await this.db.editReview.upsert({
      where: { projectId_path: { projectId, path } },
      create: { projectId, path, ...update },
      update,
      select: { path: true },
    });
  }
}
