import { type Core, type Dispose, Emitter, lazy, newId, type ToolContext } from '../../core/index.ts';
import type { Attached, Attachment, Entry } from '../../protocol/agents/agents.ts';
import type { Caller } from '../../protocol/caller.ts';
import { ToolError, type ToolProgress } from '../../protocol/result.ts';
import type { Checkpoints } from '../checkpoint/index.ts';
import type { Editor } from '../editor/index.ts';
import type { Models } from '../model/index.ts';
import type { Projects } from '../project/index.ts';
import type { AcpEngine } from './acp/engine.ts';
import { BuiltInEngine } from './builtin/loop.ts';
import type { Ability } from './builtin/own-tools.ts';
import { type BuiltInParts, ContextWindow } from './builtin/window.ts';
import type { ReviewParts } from './review/changes.ts';
import { Journal } from './review/journal.ts';
import { clearMarks } from './review/marks.ts';
import { Review, type UndoOutcome, type UndoRequest } from './review/review.ts';
import { type AgentSettings, defineSettings } from './settings.ts';
import { Conversations } from './store/conversations.ts';
import { createConversation, type NewConversation } from './store/create.ts';
import { type ConversationRecord, isAsking, type Message } from './store/record.ts';
import { Transcripts } from './store/transcripts.ts';
import { attach } from './turns/attachments.ts';
import { Context, type ContextSource } from './turns/context.ts';
import type { TurnOutcome } from './turns/course.ts';
import { type FinishedTurn, Runner } from './turns/runner.ts';
import type { Turn } from './turns/turn.ts';

export interface AgentServices {
  projects: Projects;
  editor: Editor;
  checkpoints: Checkpoints;
  models: Models;
}

export interface Sending extends Pick<ToolContext, 'caller' | 'signal'> {
  attachments?: Attachment[] | undefined;
  progress?: ((event: ToolProgress) => void) | undefined;
}

/** Conversations with agents, of either kind. */
export class Agents {
  readonly conversations: Conversations;
  readonly transcripts: Transcripts;
  readonly runner: Runner;
  readonly settings: AgentSettings;
  readonly turnFinished: Emitter<FinishedTurn>;
  readonly deleted = new Emitter<{ agentId: string; projectId: string }>();
  /** Each adds a section to the built-in agent's system prompt. */
  readonly briefs: BuiltInParts['briefs'] = new Set();
  /** Each may turn a message, such as a slash command, into instructions that are sent along with it. */
  readonly expansions = new Set<(record: ConversationRecord, text: string) => Promise<Attached | undefined>>();
  /** More tools of the built-in agent's own, by name. Workers do not get them. */
  readonly abilities = new Map<string, Ability>();
  /** The SDK loads with the first ACP agent. */
  readonly acp: () => Promise<AcpEngine>;
  private readonly context: Context;
  private readonly builtIn: BuiltInParts;
  private readonly reviewParts: ReviewParts;

  constructor(
    private readonly core: Core,
    private readonly services: AgentServices,
  ) {
    const { projects, editor, checkpoints, models } = services;
    const conversations = new Conversations(core);
    const turns = new Map<string, Turn>();
    this.conversations = conversations;
    this.transcripts = new Transcripts(core.db);
    this.settings = defineSettings(core);
    this.context = new Context(core.log);
    this.builtIn = { briefs: this.briefs, abilities: this.abilities, core, models, projects, editor, conversations };
    this.reviewParts = { db: core.db, checkpoints, editor, projects };
    this.acp = lazy(async () => {
      const { AcpEngine } = await import('./acp/engine.ts');
      return new AcpEngine({
        core,
        conversations,
        projects,
        keys: models.keys,
        idleSeconds: this.settings.idleSeconds,
      });
    });
    const loop = new BuiltInEngine(this.builtIn, this.settings.stepLimit);
    const journal = new Journal(core, this.reviewParts, turns);
    const { transcripts, context } = this;
    this.runner = new Runner({
      core,
      conversations,
      transcripts,
      context,
      journal,
      turns,
      engineOf: async ({ launch }) => (launch ? this.acp() : loop),
    });
    this.turnFinished = this.runner.finished;
    context.add({
      title: 'Since the last turn, the user undid your changes to',
      collect: async ({ agentId }) => (await conversations.get(agentId)).undone?.splice(0).join(', '),
    });
  }

  /** Adds to what agents are told with each message. */
  addContext(source: ContextSource): Dispose {
    return this.context.add(source);
  }

  create(request: NewConversation): Promise<ConversationRecord> {
    return createConversation(
      { ...this.services, conversations: this.conversations, settings: this.settings },
      request,
    );
  }

  /** Queues a message, and resolves once it is stored. */
  async send(
    agentId: string,
    text: string,
    { attachments = [], progress = () => {}, caller, signal }: Sending,
  ): Promise<{ messageId: string; outcome: Promise<TurnOutcome> }> {
    if (!text.trim() && attachments.length === 0) throw new ToolError('VALIDATION_ERROR', 'The message is empty.');
    const record = await this.conversations.get(agentId);
    const { editor, projects } = this.services;
    const transcript = await this.transcripts.of(agentId);
    const attaching = { core: this.core, editor, projects, projectId: record.projectId, transcript, caller, signal };
    const expanded = await Promise.all([...this.expansions].map((expand) => expand(record, text)));
    const message: Message = {
      messageId: newId('message'),
      text,
      attached: [
        ...expanded.flatMap((each) => (each ? [{ ...each, isInstruction: true }] : [])),
        ...(await Promise.all(attachments.map((each) => attach(each, attaching)))),
      ],
    };
    signal.throwIfAborted();
    return { messageId: message.messageId, ...(await this.runner.enqueue(record, message, progress)) };
  }

  /** Sends a message and waits for its turn. Cancelling stops that turn, or takes the message out of the queue. */
  async run(agentId: string, text: string, sending: Sending): Promise<TurnOutcome> {
    const { signal } = sending;
    const record = await this.conversations.get(agentId);
    const { messageId, outcome } = await this.send(agentId, text, sending);
    const cancel = (): void => {
      if (signal.reason?.code === 'SHUTTING_DOWN') return;
      const isQueued = record.queue.some((each) => each.messageId === messageId);
      const cancelling = isQueued
        ? this.runner.withdraw(record, (each) => each.messageId === messageId)
        : this.runner.interrupt(record);
      cancelling.catch((err: unknown) => this.core.log.error({ err }, 'a turn could not be cancelled'));
    };
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    return outcome.finally(() => signal.removeEventListener('abort', cancel));
  }

  /** Ends the turn under way, and those of its workers. Resolves to the messages that were still queued. */
  async stop(agentId: string): Promise<Message[]> {
    const record = await this.conversations.get(agentId);
    const [unsent] = await Promise.all([this.runner.withdraw(record, () => true), this.runner.interrupt(record)]);
    await Promise.all((await this.conversations.where({ parentId: agentId })).map((child) => this.stop(child.agentId)));
    return unsent;
  }

  async delete(agentId: string): Promise<void> {
    const { projectId, launch } = await this.conversations.get(agentId);
    await this.stop(agentId);
    for (const child of await this.conversations.where({ parentId: agentId })) await this.delete(child.agentId);
    if (launch) await (await this.acp()).release(agentId);
    if (launch?.hasEnv) await this.services.models.keys.delete(agentId);
    await this.core.permissions.grants.revokeHeldOnlyBy(agentId);
    await this.conversations.delete(agentId);
    this.transcripts.forget(agentId);
    this.core.permissions.delegateLeft.emit(agentId);
    this.deleted.emit({ agentId, projectId });
  }

  /** Resolves to whether there was anything to compact. */
  async compact(agentId: string, signal: AbortSignal): Promise<boolean> {
    const record = await this.conversations.get(agentId);
    if (record.launch)
      throw new ToolError(
        'VALIDATION_ERROR',
        'An ACP agent keeps its own context. Most compact it when sent /compact.',
      );
    const transcript = await this.transcripts.of(agentId);
    return this.runner.exclusively(record, async (stopped) =>
      (await ContextWindow.open(this.builtIn, record, transcript, AbortSignal.any([signal, stopped]))).compact(),
    );
  }

  /** The stored entries from `seq` on. */
  async entries(agentId: string, seq = 0): Promise<Entry[]> {
    await this.conversations.get(agentId);
    return (await this.transcripts.of(agentId)).from(seq);
  }

  async review(agentId: string, seq?: number): Promise<Review> {
    const record = await this.conversations.get(agentId);
    if (seq === undefined && isAsking(record) && record.turn?.hasActed) {
      throw new ToolError(
        'CONFLICT',
        'The turn waits for the answer to a question. Send one, or end the turn with `berth agent stop`.',
      );
    }
    return Review.open(this.reviewParts, record, await this.transcripts.of(agentId), seq);
  }

  /** The editor marks agents' edits for review too. Keeping the latest turn's settles those. */
  async keep(agentId: string, seq: number | undefined, paths: string[] | undefined, caller: Caller): Promise<void> {
    const record = await this.conversations.get(agentId);
    const review = await this.review(agentId, seq);
    const kept = await review.keep(paths);
    if (record.turn || kept.length === 0 || (await this.review(agentId)).entry.seq !== review.entry.seq) return;
    await clearMarks(this.core, this.services, record.projectId, kept, caller);
  }

  /** The agent is told with the next message, or it would go on from files that are no longer so. */
  async undo(agentId: string, seq: number | undefined, request: UndoRequest): Promise<UndoOutcome> {
    const record = await this.conversations.get(agentId);
    return this.runner.exclusively(record, async () => {
      if (seq === undefined && record.turn?.hasActed) await this.runner.dropQuestion(record);
      const outcome = await (await this.review(agentId, seq)).undo(request);
      await this.conversations.save(record, { undone: [...(record.undone ?? []), ...outcome.undone] });
      return outcome;
    });
  }
}
