import { Emitter } from '../../../core/index.ts';
import { describeNeed } from '../../../protocol/access/needs.ts';
import { clientIdOf } from '../../../protocol/caller.ts';
import { failureOf, ToolError, type ToolProgress } from '../../../protocol/result.ts';
import { MAX_ENTRIES, MAX_QUEUED_MESSAGES } from '../limits.ts';
import type { Conversations } from '../store/conversations.ts';
import { type ConversationRecord, isAsking, type Message, type TurnState } from '../store/record.ts';
import type { Transcripts } from '../store/transcripts.ts';
import { Course, type CourseParts, type TurnOutcome } from './course.ts';
import { Turn } from './turn.ts';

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

interface RunnerParts extends CourseParts {
  conversations: Conversations;
  transcripts: Transcripts;
  /** The turns under way or waiting for an answer, by conversation. */
  turns: Map<string, Turn>;
}

const CANCELLED: TurnOutcome = { reply: '', stopReason: 'cancelled' };

/** The message that can be taken up now: a request between turns, or an answer within one. */
function nextMessage(record: ConversationRecord): Message | undefined {
  const [first] = record.queue;
  return !record.turn || (isAsking(record) && first?.isAnswer) ? first : undefined;
}

/** Runs each conversation's messages, one turn at a time. */
export class Runner {
  /** A turn has ended, or with the reason `question`, has come to rest until it is answered. */
  readonly finished = new Emitter<FinishedTurn>();
  private readonly busy = new Map<string, { controller: AbortController; done: Promise<void> }>();
  private readonly waiters = new Map<string, Waiter>();
  /** The conversations whose last turn could not be stored. Their queues wait for the next message. */
  private readonly unrecorded = new WeakSet<ConversationRecord>();
  private readonly closing = new AbortController();
  private readonly course: Course;

  constructor(private readonly parts: RunnerParts) {
    this.course = new Course(parts);
  }

  /** Resolves once the message is stored. `outcome` follows when its turn has ended, or asks a question. */
  async enqueue(
    record: ConversationRecord,
    message: Message,
    report: Waiter['report'],
  ): Promise<{ outcome: Promise<TurnOutcome> }> {
    const { lastSeq } = await this.parts.transcripts.of(record.agentId);
    // A question shows a moment before its turn has come to rest.
    const hasAsked = record.turn && !record.turn.arriving && record.question !== undefined;
    const isAnswer = hasAsked && !record.queue[0]?.isAnswer;
    if (!isAnswer && record.queue.length >= MAX_QUEUED_MESSAGES) {
      throw new ToolError(
        'LIMIT_EXCEEDED',
        `${MAX_QUEUED_MESSAGES} messages already wait. Let the agent catch up, or stop it.`,
      );
    }
    if (lastSeq >= MAX_ENTRIES) {
      throw new ToolError('LIMIT_EXCEEDED', `This conversation has reached ${MAX_ENTRIES} entries. Start a new one.`);
    }
    const outcome = new Promise<TurnOutcome>((settle) => this.waiters.set(message.messageId, { report, settle }));
    const queue = isAnswer ? [{ ...message, isAnswer }, ...record.queue] : [...record.queue, message];
    await this.parts.conversations.save(record, { queue });
    this.unrecorded.delete(record);
    this.drain(record);
    return { outcome };
  }

  /** Takes messages out of the queue. */
  async withdraw(record: ConversationRecord, matches: (message: Message) => boolean): Promise<Message[]> {
    const taken = record.queue.filter(matches);
    for (const { messageId } of taken) this.takeWaiter(messageId)?.settle(CANCELLED);
    await this.parts.conversations.save(record, { queue: record.queue.filter((message) => !matches(message)) });
    return taken;
  }

  /** Ends the turn that is under way or waits for an answer, and resolves when it is recorded. */
  async interrupt(record: ConversationRecord): Promise<void> {
    await this.abort(record.agentId);
    if (isAsking(record) && !this.busy.has(record.agentId))
      await this.exclusively(record, () => this.dropQuestion(record));
  }

  /** Ends a turn that waits for an answer, so that its changes can be reviewed. Only for work that runs `exclusively`. */
  async dropQuestion(record: ConversationRecord): Promise<void> {
    if (isAsking(record)) await this.runTurn(record, AbortSignal.abort());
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
      if (record.turn && isAsking(record) && !this.parts.turns.has(record.agentId))
        await this.admit(record, record.turn, this.closing.signal, () => {});
      this.drain(record);
    }
  }

  /** Takes up the turn that was cut off, or else the next message. */
  private drain(record: ConversationRecord): void {
    const hasWork = nextMessage(record) || (record.turn && !isAsking(record));
    if (this.closing.signal.aborted || this.busy.has(record.agentId) || this.unrecorded.has(record) || !hasWork) return;
    void this.exclusively(record, (signal) => this.runTurn(record, signal));
  }

  /** Leaves the turns under way as a crash would, so that the next start resumes them. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.busy.keys()].map((agentId) => this.abort(agentId)));
  }

  private async abort(agentId: string): Promise<void> {
    const running = this.busy.get(agentId);
    running?.controller.abort(new ToolError('CANCELLED', 'The turn was stopped.'));
    await running?.done;
  }

  private takeWaiter(messageId: string): Waiter | undefined {
    const waiter = this.waiters.get(messageId);
    this.waiters.delete(messageId);
    return waiter;
  }

  /** Runs a turn as far as it goes without the user: to its end, or to a question. */
  private async runTurn(record: ConversationRecord, signal: AbortSignal): Promise<void> {
    const { core, conversations, turns } = this.parts;
    const { agentId, projectId } = record;
    const message = nextMessage(record);
    const waiter = message && this.takeWaiter(message.messageId);
    const state: TurnState = record.turn ?? {
      seq: 0,
      startedAt: Date.now(),
      resumes: 0,
      tokens: 0,
      mayHaveChangedFiles: false,
      claimedPaths: [],
    };
    // The wait for an answer is not part of a turn's duration.
    if (state.askedAt !== undefined) state.startedAt += Date.now() - state.askedAt;
    state.askedAt = undefined;
    if (message) state.arriving = { message };
    conversations.show(record, { turn: state, queue: record.queue.filter((each) => each !== message) });
    let outcome: TurnOutcome;
    try {
      const turn = await this.admit(record, state, signal, (event) => waiter?.report(event));
      if (state.arriving) await this.course.hear(turn, state.arriving);
      outcome = signal.aborted ? CANCELLED : await this.course.carryOut(turn, message === undefined);
      if (this.closing.signal.aborted || outcome.failure?.code === 'SHUTTING_DOWN') {
        this.closing.abort();
        return waiter?.settle(outcome);
      }
      // A worker's question goes to its parent, as its result.
      if (outcome.stopReason === 'question' && !record.parentId) await this.course.awaitAnswer(turn);
      else await this.course.end(turn, outcome.stopReason);
    } catch (error) {
      core.log.error({ err: error }, 'a turn could not be recorded');
      outcome = { reply: '', stopReason: 'error', failure: failureOf(error) };
      this.unrecorded.add(record);
      const queue = state.arriving ? [state.arriving.message, ...record.queue] : record.queue;
      conversations.show(record, { turn: undefined, activity: null, lastStop: 'error', queue });
    } finally {
      if (!isAsking(record)) turns.delete(agentId);
    }
    core.permissions.delegateLeft.emit(agentId);
    // The messages that were queued before a question wait for its answer, so their senders hear the question too.
    const held = (isAsking(record) && !nextMessage(record)) || this.unrecorded.has(record) ? record.queue : [];
    const waiters = [waiter, ...held.map(({ messageId }) => this.takeWaiter(messageId))];
    // Whoever hears of the end must find the conversation free.
    setImmediate(() => {
      for (const each of waiters) each?.settle(outcome);
      this.finished.emit({ ...outcome, agentId, projectId, turnSeq: state.seq });
    });
  }

  /** From here on, the journal notes who changes files. */
  private async admit(
    record: ConversationRecord,
    state: TurnState,
    signal: AbortSignal,
    report: Waiter['report'],
  ): Promise<Turn> {
    const { core, conversations, transcripts, turns } = this.parts;
    const transcript = await transcripts.of(record.agentId);
    const turn = new Turn({ core, conversations, record, state, transcript, signal, report });
    // A new turn begins at the entry that its message is about to get.
    state.seq ||= transcript.lastSeq + 1;
    turns.set(record.agentId, turn);
    return turn;
  }
}
