import type { EntryOf, TurnFile } from '../../../protocol/agents/agents.ts';
import type { Caller } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import { type FileWrite, toLf, unifiedDiff } from '../../editor/index.ts';
import type { ConversationRecord } from '../store/record.ts';
import type { Transcript } from '../store/transcript.ts';
import { type ReviewParts, TurnChanges } from './changes.ts';
import { reverse, type Segment, type Text } from './timeline.ts';

export interface UndoRequest {
  paths: string[] | undefined;
  confirmed: string[];
  caller: Caller;
}

export interface UndoOutcome {
  undone: string[];
  /** Left as they are, since the same lines have been changed again. */
  conflicts: string[];
  /** Changed while a command ran, and not confirmed as the agent's. */
  unclear: string[];
}

/** One finished turn's changes, to look at, keep or undo. */
export class Review {
  private constructor(
    private readonly parts: ReviewParts,
    private readonly record: ConversationRecord,
    private readonly transcript: Transcript,
    readonly entry: EntryOf<'turn'>,
  ) {}

  /** The default is the last turn that changed files. */
  static async open(
    parts: ReviewParts,
    record: ConversationRecord,
    transcript: Transcript,
    seq: number | undefined,
  ): Promise<Review> {
    const where = { agentId: record.agentId, kind: 'turn', NOT: { data: { contains: '"files":[]' } } };
    const wanted = seq ?? (await parts.db.transcriptEntry.findFirst({ where, orderBy: { seq: 'desc' } }))?.seq;
    const entry = wanted === undefined ? undefined : await transcript.at(wanted);
    if (entry?.kind !== 'turn')
      throw new ToolError(
        'NOT_FOUND',
        seq ? `Entry ${seq} is not the end of a turn.` : 'No turn of this conversation changed a file.',
      );
    return new Review(parts, record, transcript, entry);
  }

  /** What the turn did to a file, without what others did to it meanwhile. Null for one that is not text. */
  async diff(path: string): Promise<string | null> {
    const [file] = this.pick([path]);
    const timeline = file && (await (await this.changes()).timelineOf(file));
    const own = timeline?.filter(({ author }) => author !== 'other') ?? [];
    const last = own.at(-1);
    if (!last) return null;
    const before = reverse(own, last.after);
    return before === undefined
      ? own.map((each) => unifiedDiff(path, each.before, each.after)).join('')
      : unifiedDiff(path, before, last.after);
  }

  /** Resolves to the files that were still open. */
  async keep(paths: string[] | undefined): Promise<TurnFile[]> {
    const open = this.pick(paths).filter(({ verdict }) => verdict === 'open');
    await this.judge(
      open.map(({ path }) => path),
      'kept',
    );
    return open;
  }

  /** Without `paths`, every file that is not kept. Changes of unclear authorship go only in the `confirmed` files. */
  async undo({ paths, confirmed, caller }: UndoRequest): Promise<UndoOutcome> {
    const { checkpoints, editor } = this.parts;
    const { projectId } = this.record;
    const pair = this.entry.checkpoints;
    const changes = await this.changes();
    const since = changes.differences.size > 0 && pair ? await checkpoints.differences(pair.after) : [];
    const touchedSince = new Set(since.map(({ path }) => path));
    const outcome: UndoOutcome = { undone: [], conflicts: [], unclear: [] };
    const restores: string[] = [];
    const writes: FileWrite[] = [];
    for (const file of this.pick(paths).filter(({ verdict }) => verdict === 'open' || (paths && verdict === 'kept'))) {
      const { path } = file;
      const isSure = file.author === 'agent' || confirmed.includes(path);
      if (!isSure) outcome.unclear.push(path);
      if (!isSure && file.author === 'unclear') continue;
      const timeline = await changes.timelineOf(file);
      if (!timeline && !changes.differences.has(path)) {
        throw new ToolError(
          'NOT_FOUND',
          `This turn is too old to undo: its record of ${path} is gone. Use the file's history.`,
        );
      }
      const own = timeline?.filter(({ author }) => author === 'agent' || (author === 'unclear' && isSure));
      // A restore is exact, down to the mode and the encoding, and is the only way back for a file that is not text.
      const isWhole = own?.length === timeline?.length && changes.differences.has(path) && !touchedSince.has(path);
      const write = isWhole || !own ? undefined : await this.reversal(path, own);
      if (isWhole) restores.push(path);
      else if (write) writes.push(write);
      if (!isWhole && !write) outcome.conflicts.push(path);
      else if (isSure) outcome.undone.push(path);
    }
    if (writes.length > 0) await editor.write(projectId, writes, { caller, label: "Undo an agent's turn" });
    if (pair && restores.length > 0) {
      const { leftAlone } = await checkpoints.restore(pair.before, { paths: restores });
      outcome.conflicts.push(...leftAlone.map(({ path }) => path).filter((path) => restores.includes(path)));
      outcome.undone = outcome.undone.filter((path) => !outcome.conflicts.includes(path));
    }
    await this.judge(outcome.undone, 'undone');
    return outcome;
  }

  private async reversal(path: string, segments: Segment[]): Promise<FileWrite | undefined> {
    const file = await this.parts.editor
      .read(this.record.projectId, path)
      .catch((error: unknown) => (error instanceof ToolError && error.code === 'NOT_FOUND' ? null : undefined));
    if (file === undefined) return undefined;
    const text: Text | undefined = reverse(segments, file && toLf(file.text));
    return text === undefined ? undefined : { path, text, baseVersion: file?.version ?? null };
  }

  private changes(): Promise<TurnChanges> {
    return TurnChanges.load(this.parts, this.record.agentId, this.entry.turnSeq, this.entry.checkpoints);
  }

  private pick(paths: string[] | undefined): TurnFile[] {
    const { files } = this.entry;
    const stranger = paths?.find((path) => !files.some((file) => file.path === path));
    if (stranger !== undefined) throw new ToolError('NOT_FOUND', `This turn did not change ${stranger}.`);
    return paths ? files.filter(({ path }) => paths.includes(path)) : files;
  }

  private judge(paths: string[], verdict: TurnFile['verdict']): Promise<void> {
    const files = this.entry.files.map((file) => (paths.includes(file.path) ? { ...file, verdict } : file));
    return this.transcript.save(this.entry, { files });
  }
}
