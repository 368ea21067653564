import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../../../protocol/files/language.ts';
import type { Session } from '../servers/session.ts';

/** Changes to ignored files go unseen, so answers are not kept for long. */
const KEPT_MS = 60_000;

/** What a check had found when its time ran out, so that the next one carries on from there. */
export class UnfinishedChecks {
  private readonly kept = new WeakMap<Session, Answers & { until: number }>();

  /** The answers that still hold, for a session that is up to date with the disk. They are handed out once. */
  async take(session: Session, root: string): Promise<Answers> {
    const installedAt = statSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.mtimeMs;
    const state = JSON.stringify([session.announcements, installedAt, await session.documents.unsavedFingerprints()]);
    const earlier = this.kept.get(session);
    this.kept.delete(session);
    return earlier?.state === state && Date.now() < earlier.until ? earlier : { state, problems: new Map() };
  }

  keep(session: Session, answers: Answers): void {
    this.kept.set(session, { ...answers, until: Date.now() + KEPT_MS });
  }
}

export interface Answers {
  /** Stands for all that they depend on. */
  state: string;
  problems: Map<string, Problem[]>;
}
