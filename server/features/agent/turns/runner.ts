import { type Core, Emitter } from '../../../core/index.ts';
import type { StopReason } from '../../../protocol/agents.ts';
import { clientIdOf } from '../../../protocol/caller.ts';
import { describeNeed } from '../../../protocol/needs.ts';
import { failureOf, messageOf, ToolError, type ToolFailure, type ToolProgress } from '../../../protocol/result.ts';
import { MAX_ENTRIES, MAX_QUEUED_MESSAGES } from '../limits.ts';
import type { Journal } from '../review/journal.ts';
import type { Conversations } from '../store/conversations.ts';
import type { ConversationRecord, Message, TurnState } from '../store/record.ts';
import type { Transcript } from '../store/transcript.ts';
import type { Transcripts } from '../store/transcripts.ts';
import type { Context } from './context.ts';
import { closeOpenCalls } from './interrupted.ts';
import { type Engine, Turn } from './turn.ts';

export interface TurnOutcome {
  reply: string;
  stopReason: StopReason;
  /** Set when `stopReason` is `error`. */
  failure?: ToolFailure | undefined;
}

export interface FinishedTurn extends TurnOutcome {
  agentId: string;
  projectId: string;
  /** Its entries are those from this one on. */
  turnSeq: number;
}

interface Waiter {
  report(event: ToolProgress): void;
  settle(outcome: TurnOutcome): void;
}

interface RunnerParts {
  core: Core;
  conversations: Conversations;
  transcripts: Transcripts;
  context: Context;
  journal: Journal;
  /** The turns under way, by conversation. */
  turns: Map<string, Turn>;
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

/** Runs each conversation's messages, one turn at a time. */
export class Runner {
  readonly finished = new Emitter<FinishedTurn>();
  private readonly busy = new Map<string, { controller: AbortController; done: Promise<void> }>();
  private readonly waiters = new Map<string, Waiter>();
  private readonly closing = new AbortController();

  constructor(private readonly parts: RunnerParts) {}

  /** Resolves once the message is stored. `outcome` follows when its turn has ended. */
  async enqueue(
    record: ConversationRecord,
    message: Message,
    report: Waiter['report'],
  ): Promise<{ outcome: Promise<TurnOutcome> }> {
    if (record.queue.length >= MAX_QUEUED_MESSAGES) {
      throw new ToolError(
        'LIMIT_EXCEEDED',
        `${MAX_QUEUED_MESSAGES} messages already wait. Let the agent catch up, or stop it.`,
      );
    }
    if ((await this.parts.transcripts.of(record.agentId)).lastSeq >= MAX_ENTRIES) {
      throw new ToolError('LIMIT_EXCEEDED', `This conversation has reached ${MAX_ENTRIES} entries. Start a new one.`);
    }
    const outcome = new Promise<TurnOutcome>((settle) => this.waiters.set(message.messageId, { report, settle }));
    await this.parts.conversations.save(record, { queue: [...record.queue, message] });
    this.drain(record);
    return { outcome };
  }

  /** Takes messages out of the queue. */
  async withdraw(record: ConversationRecord, matches: (message: Message) => boolean): Promise<Message[]> {
    const taken = record.queue.filter(matches);
    for (const { messageId } of taken) this.takeWaiter(messageId)?.settle({ reply: '', stopReason: 'cancelled' });
    await this.parts.conversations.save(record, { queue: record.queue.filter((message) => !matches(message)) });
    return taken;
  }

  /** Ends the turn under way, and resolves when it is recorded. */
  async interrupt(agentId: string): Promise<void> {
    const running = this.busy.get(agentId);
    running?.controller.abort(new ToolError('CANCELLED', 'The turn was stopped.'));
    await running?.done;
  }

  /** Runs other work, such as compaction, in a turn's place: messages queue behind it, and Stop ends it. */
  exclusively<Value>(record: ConversationRecord, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    if (this.busy.has(record.agentId))
      throw new ToolError('CONFLICT', 'The agent is working. Wait for it, or stop it first.');
    const controller = new AbortController();
    const result = work(controller.signal).finally(() => this.busy.delete(record.agentId));
    const goOn = (): void => this.drain(record);
    this.busy.set(record.agentId, { controller, done: result.then(goOn, goOn) });
    return result;
  }

  /** Keeps "needs you" true, and tells whoever waits for a turn of its requests, whichever way they were made. */
  async followRequests(): Promise<void> {
    const { core, turns } = this.parts;
    for await (const [, update] of core.permissions.requests.follow(undefined, undefined, this.closing.signal)) {
      for (const turn of turns.values()) turn.show();
      for (const [requestId, { caller, needs }] of update.type === 'changes' ? update.set : []) {
        const message = `Waiting for leave to ${needs.slice(0, 3).map(describeNeed).join(' and ')} (${requestId}).`;
        (turns.get(clientIdOf(caller.id)) ?? turns.get(caller.id))?.report({ waitingFor: requestId, message });
      }
    }
  }

  /** Takes up what the last run of the server left unfinished. */
  async resumeAll(): Promise<void> {
    for (const record of await this.parts.conversations.where({ isBusy: true })) {
      if (record.parentId) await this.withdraw(record, () => true);
      this.drain(record);
    }
  }

  /** Takes up the turn that was cut off, or else the next message. */
  private drain(record: ConversationRecord): void {
    if (this.closing.signal.aborted || this.busy.has(record.agentId) || !(record.turn || record.queue.length > 0))
      return;
    void this.exclusively(record, (signal) => this.runTurn(record, signal));
  }

  /** Leaves the turns under way as a crash would, so that the next start resumes them. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.busy.keys()].map((agentId) => this.interrupt(agentId)));
  }

  private takeWaiter(messageId: string): Waiter | undefined {
    const waiter = this.waiters.get(messageId);
    this.waiters.delete(messageId);
    return waiter;
  }

  private async runTurn(record: ConversationRecord, signal: AbortSignal): Promise<void> {
    const { core, conversations, transcripts, turns } = this.parts;
    const { agentId, projectId } = record;
    const message = record.turn ? undefined : record.queue[0];
    const waiter = message && this.takeWaiter(message.messageId);
    const state: TurnState = record.turn ?? {
      seq: 0,
      startedAt: Date.now(),
      resumes: 0,
      tokens: 0,
      mayHaveChangedFiles: false,
      claimedPaths: [],
    };
    if (message) conversations.show(record, { turn: state, queue: record.queue.slice(1) });
    let outcome: TurnOutcome;
    try {
      const transcript = await transcripts.of(agentId);
      if (message) await this.begin(record, state, transcript, message, signal);
      const turn = new Turn({
        core,
        conversations,
        record,
        state,
        transcript,
        signal,
        report: (event) => waiter?.report(event),
      });
      turns.set(agentId, turn);
      outcome = await this.carryOut(turn, message === undefined);
      if (this.closing.signal.aborted || outcome.failure?.code === 'SHUTTING_DOWN') {
        this.closing.abort();
        return waiter?.settle(outcome);
      }
      await this.end(turn, outcome.stopReason);
    } catch (error) {
      core.log.error({ err: error }, 'a turn could not be recorded');
      outcome = { reply: '', stopReason: 'error', failure: failureOf(error) };
      conversations.show(record, { turn: undefined, activity: null, lastStop: 'error' });
    } finally {
      turns.delete(agentId);
    }
    core.permissions.delegateLeft.emit(agentId);
    // Whoever hears of the end must find the conversation free.
    setImmediate(() => {
      waiter?.settle(outcome);
      this.finished.emit({ ...outcome, agentId, projectId, turnSeq: state.seq });
    });
  }

  private async begin(
    record: ConversationRecord,
    state: TurnState,
    transcript: Transcript,
    { text, attached }: Message,
    signal: AbortSignal,
  ): Promise<void> {
    const entry = transcript.open({ kind: 'user', text, attached, context: '', inAnswerTo: record.question });
    state.seq = entry.seq;
    const { agentId, projectId } = record;
    await transcript.save(entry, { context: await this.parts.context.collect({ agentId, projectId, text, signal }) });
    const title = record.title === UNTITLED ? titleOf(text) : record.title;
    await this.parts.conversations.save(record, { title, question: undefined, updatedAt: Date.now() });
  }

  private async carryOut(turn: Turn, isResumed: boolean): Promise<TurnOutcome> {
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

  private async end(turn: Turn, stopReason: StopReason): Promise<void> {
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
      activity: null,
      isUnread: stopReason !== 'cancelled' && !turn.record.parentId,
      updatedAt: Date.now(),
    });
  }
}
