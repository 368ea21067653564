import type { Core } from '../../../core/index.ts';
import type { StopReason } from '../../../protocol/agents/agents.ts';
import { failureOf, messageOf, ToolError, type ToolFailure } from '../../../protocol/result.ts';
import type { Journal } from '../review/journal.ts';
import type { ConversationRecord, TurnState } from '../store/record.ts';
import type { Context } from './context.ts';
import { closeOpenCalls } from './interrupted.ts';
import type { Engine, Turn } from './turn.ts';

export interface TurnOutcome {
  reply: string;
  stopReason: StopReason;
  /** Set when `stopReason` is `error`. */
  failure?: ToolFailure | undefined;
}

export interface CourseParts {
  core: Core;
  context: Context;
  journal: Journal;
  engineOf(record: ConversationRecord): Promise<Engine>;
}

/** A turn that was cut off this often may itself be what brings the server down. */
const MAX_RESUMES = 3;
const TITLE_LENGTH = 60;
export const UNTITLED = 'New conversation';

function titleOf(text: string): string {
  const line = [...text.slice(0, 1000).trim().replace(/\s+/g, ' ')];
  return line.slice(0, TITLE_LENGTH).join('').trimEnd() + (line.length > TITLE_LENGTH ? '…' : '') || UNTITLED;
}

/** The stages of a turn, and what is recorded at each. */
export class Course {
  constructor(private readonly parts: CourseParts) {}

  /** Records the user's request, or their answer, exactly once wherever a crash cuts in. */
  async hear(turn: Turn, arriving: NonNullable<TurnState['arriving']>): Promise<void> {
    const { record, transcript, signal } = turn;
    const { agentId, projectId, question } = record;
    const { text, attached } = arriving.message;
    arriving.seq ??= transcript.lastSeq + 1;
    if (transcript.lastSeq < arriving.seq) {
      const entry = transcript.open({ kind: 'user', text, attached, context: '', inAnswerTo: question });
      try {
        await turn.save();
        await transcript.save(entry, {
          context: await this.parts.context.collect({ agentId, projectId, text, signal }),
        });
      } catch (error) {
        transcript.discard(entry);
        throw error;
      }
    }
    turn.state.arriving = undefined;
    const title = record.title === UNTITLED ? titleOf(text) : record.title;
    await turn.save({ title, question: undefined, updatedAt: Date.now() });
  }

  async carryOut(turn: Turn, isResumed: boolean): Promise<TurnOutcome> {
    const { core, journal, engineOf } = this.parts;
    try {
      if (isResumed) {
        turn.state.resumes++;
        await turn.save();
        await closeOpenCalls(core, turn, 'Berth stopped');
        // Its parent goes on, and decides what is to be done again.
        if (turn.record.parentId) return { reply: '', stopReason: await turn.pause('cancelled', 'Berth restarted.') };
        if (turn.state.resumes > MAX_RESUMES)
          throw new Error('Berth stopped several times during this turn. Send a message to go on.');
        await turn.notice('info', 'Berth restarted, and the turn goes on.');
      }
      turn.ready = journal.begin(turn);
      const stopReason = await (await engineOf(turn.record)).run(turn);
      return { reply: turn.reply, stopReason };
    } catch (error) {
      if (turn.signal.aborted) return { reply: turn.reply, stopReason: 'cancelled' };
      if (!(error instanceof ToolError)) core.log.error({ err: error }, 'a turn failed');
      const [headline = '', ...detail] = messageOf(error).split('\n');
      if (failureOf(error).code !== 'SHUTTING_DOWN')
        await turn.notice('danger', headline, detail.join('\n') || undefined);
      return { reply: turn.reply, stopReason: 'error', failure: failureOf(error) };
    }
  }

  /** Leaves the turn open, with all that it needs to go on stored. Nothing runs until the answer comes. */
  async awaitAnswer(turn: Turn): Promise<void> {
    await this.parts.journal.rest(turn);
    turn.state.askedAt = Date.now();
    await turn.save({ activity: null, isUnread: true, updatedAt: Date.now() });
  }

  async end(turn: Turn, stopReason: StopReason): Promise<void> {
    const { core, journal } = this.parts;
    const { seq: turnSeq, startedAt, tokens } = turn.state;
    await closeOpenCalls(core, turn, stopReason === 'cancelled' ? 'The user stopped the turn' : 'The turn ended');
    const changes = await journal.end(turn);
    await turn.transcript.add({
      kind: 'turn',
      text: '',
      turnSeq,
      stopReason,
      durationMs: Date.now() - startedAt,
      tokens,
      ...changes,
    });
    await turn.save({
      turn: undefined,
      lastStop: stopReason,
      question: stopReason === 'question' ? turn.record.question : undefined,
      activity: null,
      isUnread: stopReason !== 'cancelled' && !turn.record.parentId,
      updatedAt: Date.now(),
    });
  }
}
