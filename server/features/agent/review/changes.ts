import type { Database } from '../../../core/index.ts';
import type { EntryOf, TurnFile } from '../../../protocol/agents/agents.ts';
import { isUnder } from '../../../protocol/files/paths.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Checkpoints, Difference } from '../../checkpoint/index.ts';
import { type Editor, toLf } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { TurnState } from '../store/record.ts';
import { canTakeBack } from './placed.ts';
import { type Author, type Segment, type Text, timelineOf } from './timeline.ts';

export interface ReviewParts {
  db: Database;
  checkpoints: Checkpoints;
  editor: Editor;
  projects: Projects;
}

/** A file before and after. A side that is not text is undefined. */
export function textsOf(editor: Editor, { readBefore, readAfter }: Difference): Promise<(Text | undefined)[]> {
  return Promise.all(
    [readBefore(), readAfter()].map(async (reading) => {
      const bytes = await reading;
      const text = bytes && (await editor.decode(bytes));
      return text && toLf(text);
    }),
  );
}

/** What is known of one turn's effect on the files, from its checkpoints and the writes that Berth saw. */
export class TurnChanges {
  private constructor(
    private readonly editor: Editor,
    readonly differences: Map<string, Difference>,
    private readonly writes: Map<string, Segment[]>,
  ) {}

  static async load(
    { db, checkpoints, editor }: ReviewParts,
    agentId: string,
    turnSeq: number,
    pair: EntryOf<'turn'>['checkpoints'],
  ): Promise<TurnChanges> {
    const writes = new Map<string, Segment[]>();
    for (const { path, author, before, after } of await db.turnWrite.findMany({
      where: { agentId, turnSeq },
      orderBy: { id: 'asc' },
    })) {
      writes.set(path, [...(writes.get(path) ?? []), { author: author as Author, before, after }]);
    }
    // Old checkpoints are pruned. The writes that Berth saw can be undone without them.
    const differences = await (pair && checkpoints.differences(pair.before, pair.after))?.catch((error: unknown) =>
      error instanceof ToolError && error.code === 'NOT_FOUND' ? [] : Promise.reject(error),
    );
    return new TurnChanges(editor, new Map(differences?.map((each) => [each.path, each])), writes);
  }

  /** The files that the turn changed, or may have. Those that only others changed are left out. */
  async files({ mayHaveChangedFiles, claimedPaths, placements = [] }: TurnState): Promise<TurnFile[]> {
    const files: TurnFile[] = [];
    for (const path of [...new Set([...this.differences.keys(), ...this.writes.keys()])].sort()) {
      const seen = this.differences.get(path)?.change;
      const isNamed = claimedPaths.some((claimed) => isUnder(path, claimed));
      const isClaimed =
        isNamed && (seen !== 'added' || canTakeBack(placements, path, (from) => this.canReturnTo(from)));
      const guess = (comesOrGoes: boolean): Author => {
        if (isNamed && comesOrGoes) return isClaimed ? 'agent' : 'unclear';
        return mayHaveChangedFiles ? 'unclear' : 'other';
      };
      const timeline = this.writes.has(path) ? await this.timeline(path, guess) : undefined;
      const authors = new Set(timeline?.map(({ author }) => author) ?? [guess(seen !== 'modified')]);
      if (!authors.has('agent') && !authors.has('unclear')) continue;
      const change = timeline
        ? timeline[0]?.before === null
          ? 'added'
          : timeline.at(-1)?.after === null
            ? 'deleted'
            : 'modified'
        : seen;
      files.push({
        path,
        change: change === 'added' || change === 'deleted' ? change : 'modified',
        author: !authors.has('unclear') ? 'agent' : authors.has('agent') ? 'mixed' : 'unclear',
        verdict: 'open',
        ...(isClaimed && { isClaimed }),
      });
    }
    return files;
  }

  /** A listed file's changes. Undefined when it is not text, or its record is gone. */
  timelineOf({ path, author, isClaimed }: TurnFile): Promise<Segment[] | undefined> {
    return this.timeline(path, (comesOrGoes) =>
      isClaimed && comesOrGoes ? 'agent' : author === 'agent' ? 'other' : 'unclear',
    );
  }

  /** Whether an undo loses nothing that was moved from here. No checkpoint holds an ignored file. */
  private canReturnTo(path: string): boolean {
    const seen = this.differences.get(path)?.change;
    const writes = this.writes.get(path) ?? [];
    const isKnownWhole = seen !== undefined || writes[0]?.before === null;
    return (
      seen === 'deleted' || (isKnownWhole && writes.length > 0 && writes.every(({ author }) => author === 'agent'))
    );
  }

  private async timeline(path: string, guess: (comesOrGoes: boolean) => Author): Promise<Segment[] | undefined> {
    const difference = this.differences.get(path);
    const writes = this.writes.get(path);
    const [before, after] = difference ? await textsOf(this.editor, difference) : [];
    const ends = before === undefined || after === undefined ? undefined : { before, after };
    return ends || writes
      ? timelineOf(writes ?? [], ends, (from, to) => guess(from === null || to === null))
      : undefined;
  }
}
