import { type Core, isReadOnly } from '../../../core/index.ts';
import type { EntryOf } from '../../../protocol/agents/agents.ts';
import { type Caller, clientIdOf } from '../../../protocol/caller.ts';
import { messageOf, type ToolResult } from '../../../protocol/result.ts';
import { unifiedDiff } from '../../editor/index.ts';
import { KEPT_TURNS, MAX_RESULT_CHARACTERS, MAX_REVIEWED_FILES } from '../limits.ts';
import type { Turn } from '../turns/turn.ts';
import { type ReviewParts, TurnChanges, textsOf } from './changes.ts';
import { filesAt, type Placement } from './placed.ts';
import type { Segment, Text } from './timeline.ts';

type Write = Segment & { agentId: string; turnSeq: number; path: string };

/** Notes who changes which file while turns run, between a checkpoint before each and one after. */
export class Journal {
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly parts: ReviewParts,
    private readonly turns: ReadonlyMap<string, Turn>,
  ) {
    parts.editor.written.on(({ projectId, ...write }) => {
      for (const turn of turns.values())
        if (turn.record.projectId === projectId && !turn.state.restCheckpointId) this.noteWrite(turn, write);
    });
    core.registry.calling.on(({ caller, toolName, args, result }) => {
      // What a worker does is part of its parent's turn too.
      for (const agentId of new Set([caller.id, clientIdOf(caller.id)])) {
        const turn = this.turns.get(agentId);
        if (turn) this.inOrder(this.noteCall(turn, toolName, args, result));
      }
    });
  }

  async begin(turn: Turn): Promise<void> {
    if (turn.state.checkpointId) return void (await this.wake(turn));
    try {
      turn.state.checkpointId = await this.checkpoint(turn, 'Before a turn of', turn.signal);
      await turn.save();
    } catch (error) {
      if (turn.signal.aborted) return;
      await turn.notice(
        'warning',
        'No checkpoint could be taken, so what commands change cannot be undone.',
        messageOf(error),
      );
    }
  }

  /** The turn is about to wait for an answer, perhaps for days. Whatever changes from here on is not its doing. */
  async rest(turn: Turn): Promise<void> {
    await this.settled(turn);
    if (turn.state.checkpointId)
      turn.state.restCheckpointId = await this.checkpoint(turn, 'At a question in').catch(() => undefined);
  }

  async end(turn: Turn): Promise<Pick<EntryOf<'turn'>, 'files' | 'checkpoints'>> {
    await this.settled(turn);
    const { agentId } = turn.record;
    const { state } = turn;
    const { seq, checkpointId: before } = state;
    const needsLook = before && (state.hasActed || state.mayHaveChangedFiles);
    const after = needsLook
      ? ((await this.wake(turn)) ?? (await this.checkpoint(turn, 'After a turn of').catch(() => undefined)))
      : undefined;
    const checkpoints = before && after ? { before, after } : undefined;
    const changes = await TurnChanges.load(this.parts, agentId, seq, checkpoints);
    const files = await changes.files(state);
    if (files.length > MAX_REVIEWED_FILES) {
      await turn.notice(
        'warning',
        `${files.length} files changed, and the first ${MAX_REVIEWED_FILES} are listed. To undo them all, restore the checkpoint.`,
      );
    }
    await this.prune(agentId, files.length === 0 ? seq : undefined);
    return { files: files.slice(0, MAX_REVIEWED_FILES), checkpoints };
  }

  /** Resolves once the turn's checkpoint and its writes so far are stored. */
  private async settled(turn: Turn): Promise<void> {
    await Promise.all([turn.ready, this.writing]);
  }

  /** Notes all that changed during a rest as others' work, and resolves to the checkpoint that ends the rest. */
  private async wake(turn: Turn): Promise<string | undefined> {
    const { restCheckpointId: from, seq: turnSeq } = turn.state;
    if (!from) return undefined;
    const { agentId } = turn.record;
    try {
      const to = await this.checkpoint(turn, 'After a question in');
      for (const difference of await this.parts.checkpoints.differences(from, to)) {
        // For what is not text, it is enough to know that it changed.
        const [before = `\0${from}`, after = `\0${to}`] = await textsOf(this.parts.editor, difference);
        await this.store({ agentId, turnSeq, path: difference.path, author: 'other', before, after });
      }
      return to;
    } catch (err) {
      this.core.log.warn({ err }, 'what changed while a turn rested is not known');
      // None of the changes in the folders that it made or moved is now sure to be its own.
      turn.state.mayHaveChangedFiles ||= turn.state.claimedPaths.length > 0;
      turn.state.claimedPaths = [];
      return undefined;
    } finally {
      turn.state.restCheckpointId = undefined;
      this.inOrder(turn.save());
    }
  }

  private async checkpoint({ record }: Turn, when: string, signal?: AbortSignal): Promise<string> {
    const label = `${when} “${record.title}”`;
    return (await this.parts.checkpoints.create(record.projectId, { label, signal })).checkpointId;
  }

  private noteWrite(
    turn: Turn,
    { caller, path, before, after }: { caller: Caller; path: string; before: Text; after: Text },
  ): void {
    const { agentId } = turn.record;
    const author = [caller.id, clientIdOf(caller.id)].includes(agentId) ? 'agent' : 'other';
    const card =
      author === 'agent' &&
      [...turn.cards].findLast(({ name }) => this.core.registry.find(name)?.capabilities.includes('write-files'));
    if (card && (card.diff?.length ?? 0) < MAX_RESULT_CHARACTERS) {
      card.diff = (card.diff ?? '') + unifiedDiff(path, before, after).slice(0, MAX_RESULT_CHARACTERS);
    }
    const data: Write = { agentId, turnSeq: turn.state.seq, path, author, before, after };
    this.inOrder(this.writing.then(() => this.store(data)));
  }

  /** A run of saves by others is kept as one, since a long turn can see thousands of them. */
  private async store(data: Write): Promise<void> {
    const { turnWrite } = this.parts.db;
    const { agentId, turnSeq, path, author, before, after } = data;
    const select = { id: true };
    const last =
      author === 'other' && (await turnWrite.findFirst({ where: { agentId, turnSeq, path }, orderBy: { id: 'desc' } }));
    if (last && last.author === author && last.after === before)
      await turnWrite.update({ where: { id: last.id }, data: { after }, select });
    else await turnWrite.create({ data, select });
  }

  /** The file tools that report their writes need no note. Others name their paths, or may change anything. */
  private async noteCall(turn: Turn, name: string, args: unknown, result: Promise<ToolResult>): Promise<void> {
    const tool = this.core.registry.find(name);
    if (!tool || isReadOnly(tool)) return;
    turn.state.hasActed = true;
    turn.state.mayHaveChangedFiles ||= !name.startsWith('workspace_');
    this.inOrder(turn.save());
    if (!/_(create|move|copy|delete|restore)$/.test(name)) return;
    const input = tool.input.safeParse({ projectId: turn.record.projectId, ...(args as object) });
    // A new folder is empty, so no file in it is this call's work.
    if (!input.success || input.data.kind === 'folder') return;
    const subject = await Promise.resolve(tool.subject?.(input.data, turn.caller)).catch(() => undefined);
    const paths = subject?.paths ?? [];
    // A move's subject begins with its source, in normal form.
    const from = name === 'workspace_move' ? (paths[0] ?? String(input.data.from)) : undefined;
    void result.then((outcome) => {
      if (!outcome.ok) return;
      turn.state.claimedPaths.push(...paths);
      this.inOrder(this.notePlacement(turn, outcome.content, from));
    });
  }

  private async notePlacement({ record, state }: Turn, output: unknown, from: string | undefined): Promise<void> {
    const { path: to } = output as { path?: string };
    if (to === undefined) return;
    const placement: Placement = { from, to, files: [] };
    state.placements = [...(state.placements ?? []), placement];
    // What has gone again at once leaves nothing to take back.
    placement.files = await filesAt(this.parts.projects.get(record.projectId).path, to).catch(() => []);
  }

  private inOrder(work: Promise<unknown>): void {
    const logged = work.catch((err: unknown) => this.core.log.error({ err }, "a turn's change was not recorded"));
    this.writing = Promise.all([this.writing, logged]);
  }

  private async prune(agentId: string, emptyTurn: number | undefined): Promise<void> {
    await this.parts.db
      .$executeRaw`DELETE FROM TurnWrite WHERE agentId = ${agentId} AND (turnSeq = ${emptyTurn ?? -1} OR turnSeq NOT IN (
      SELECT DISTINCT turnSeq FROM TurnWrite WHERE agentId = ${agentId} ORDER BY turnSeq DESC LIMIT ${KEPT_TURNS}))`;
  }
}
