import { once } from 'node:events';
import { type Core, type Setting, within } from '../../../core/index.ts';
import type { StopReason } from '../../../protocol/agents/agents.ts';
import { quoteForShell } from '../../../protocol/processes/shell.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { KeyStore } from '../../model/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Conversations } from '../store/conversations.ts';
import type { ConversationRecord } from '../store/record.ts';
import type { Engine, Turn } from '../turns/turn.ts';
import { prepare } from './program.ts';
import { promptFor } from './prompt.ts';
import { type AcpRecord, AcpSession } from './session.ts';
import { TurnUpdates } from './updates.ts';

interface AcpParts {
  core: Core;
  conversations: Conversations;
  projects: Projects;
  keys: KeyStore;
  idleSeconds: Setting<number>;
}

interface Held {
  session: Promise<AcpSession>;
  /** Aborts its installation. */
  controller: AbortController;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

/** An agent that has not ended its turn this long after a stop is ended itself. */
const CANCEL_GRACE_MS = 1500;

function aborted(signal: AbortSignal): Promise<unknown> {
  return signal.aborted ? Promise.resolve() : once(signal, 'abort');
}

/** Runs ACP agents: one process for each conversation, started on demand and released when idle. */
export class AcpEngine implements Engine {
  private readonly held = new Map<string, Held>();
  private readonly turns = new Map<string, TurnUpdates>();

  constructor(private readonly parts: AcpParts) {
    parts.core.registry.calling.on(({ caller, toolName, args, result }) =>
      this.turns.get(caller.id)?.showBerthCall(toolName, args, result),
    );
  }

  async run(turn: Turn): Promise<StopReason> {
    turn.state.mayHaveChangedFiles = true;
    // An agent whose own tools are on can write at any moment, unseen.
    const { caller, signal } = turn;
    if (!turn.record.acp?.isGoverned) (await this.parts.core.registry.writeGate({ caller, signal }))?.();
    return this.using(
      turn.record,
      async (session) => {
        const sessionId = await this.unlessAborted(turn.record, turn.signal, session.open());
        const { agentCapabilities } = await session.greeting;
        const prompt = await promptFor(turn, agentCapabilities?.promptCapabilities?.image === true);
        await turn.ready;
        turn.signal.throwIfAborted();
        const updates = new TurnUpdates(turn);
        session.updates = updates;
        this.turns.set(turn.record.agentId, updates);
        turn.show({ activity: null });
        try {
          return await this.prompt(turn, session, sessionId, prompt);
        } finally {
          session.updates = undefined;
          this.turns.delete(turn.record.agentId);
          // A call that the agent left waiting for the user would keep the turn open.
          this.parts.core.permissions.delegateLeft.emit(turn.record.agentId);
          await within(CANCEL_GRACE_MS, updates.finish());
        }
      },
      turn.signal,
    );
  }

  /** Starts the agent ahead of the first message, so that its modes and models can be chosen. */
  async connect(record: ConversationRecord, signal: AbortSignal): Promise<void> {
    await this.using(record, (session) => session.open(), signal);
  }

  choose(record: ConversationRecord, id: string, value: string, signal: AbortSignal): Promise<void> {
    return this.using(record, (session) => session.choose(id, value), signal);
  }

  /** Resolves to a command line when the agent's way to sign in needs a terminal. */
  signIn(record: ConversationRecord, methodId: string, signal: AbortSignal): Promise<string | undefined> {
    return this.using(
      record,
      async (session) => {
        const method = await session.methodOf(methodId);
        if (!('type' in method)) {
          await this.unlessAborted(
            record,
            signal,
            session.ask(session.process.agent.request('authenticate', { methodId })),
          );
          await session.open();
          await session.publish({ signIn: [] });
          return undefined;
        }
        const { executable, args } = session.program;
        const variables = Object.entries(method.env ?? {}).map((pair) => pair.join('='));
        // It reads its new login when it next starts.
        await this.release(record.agentId);
        return ['env', ...variables, executable, ...args, ...(method.args ?? [])].map(quoteForShell).join(' ');
      },
      signal,
    );
  }

  async release(agentId: string): Promise<void> {
    const held = this.held.get(agentId);
    this.held.delete(agentId);
    clearTimeout(held?.idleTimer);
    held?.controller.abort();
    await (await held?.session.catch(() => undefined))?.process.end();
  }

  private async prompt(
    turn: Turn,
    session: AcpSession,
    sessionId: string,
    prompt: Awaited<ReturnType<typeof promptFor>>,
  ): Promise<StopReason> {
    const { agent } = session.process;
    const { record, signal } = turn;
    const answer = session.ask(agent.request('session/prompt', { sessionId, prompt }));
    const response = await Promise.race([answer, aborted(signal).then(() => undefined)]);
    if (record.launch) record.launch.heardSeq = turn.transcript.lastSeq;
    if (response) {
      if (record.acp?.signIn.length) await session.publish({ signIn: [] });
      const { stopReason } = response;
      if (stopReason === 'max_turn_requests') return turn.pause('max_steps', 'The agent paused at its own step limit.');
      if (stopReason === 'max_tokens')
        return turn.pause(stopReason, "The reply was cut off at the model's output limit.");
      return stopReason === 'refusal' ? turn.pause(stopReason, 'The agent declined to go on.') : stopReason;
    }
    this.parts.core.permissions.delegateLeft.emit(record.agentId);
    agent.notify('session/cancel', { sessionId }).catch(() => {});
    const hasEnded = await within(CANCEL_GRACE_MS, Promise.allSettled([answer]));
    // Ending the process also ends the calls that it has open.
    if (!hasEnded || [...turn.cards].some(({ callId }) => callId === '')) await this.release(record.agentId);
    return 'cancelled';
  }

  /** The protocol cannot cancel anything but a prompt, so the agent is ended instead. */
  private async unlessAborted<Value>(
    record: ConversationRecord,
    signal: AbortSignal,
    work: Promise<Value>,
  ): Promise<Value> {
    await Promise.race([work, aborted(signal)]);
    if (signal.aborted) await this.release(record.agentId);
    signal.throwIfAborted();
    return work;
  }

  private async using<Value>(
    record: ConversationRecord,
    work: (session: AcpSession) => Promise<Value>,
    signal: AbortSignal,
  ): Promise<Value> {
    const { agentId } = record;
    const held = this.held.get(agentId) ?? this.hold(record);
    held.users++;
    clearTimeout(held.idleTimer);
    try {
      return await work(await this.unlessAborted(record, signal, held.session));
    } finally {
      this.parts.conversations.show(record, { activity: null });
      if (--held.users === 0 && this.held.get(agentId) === held) {
        held.idleTimer = setTimeout(() => void this.release(agentId), this.parts.idleSeconds.get() * 1000).unref();
      }
    }
  }

  private hold(record: ConversationRecord): Held {
    const controller = new AbortController();
    const held: Held = { session: this.start(record, controller.signal), controller, users: 0 };
    const forget = (): void => {
      clearTimeout(held.idleTimer);
      if (this.held.get(record.agentId) === held) this.held.delete(record.agentId);
    };
    held.session.then(({ process }) => process.exited).then(forget, forget);
    this.held.set(record.agentId, held);
    return held;
  }

  private async start(record: ConversationRecord, signal: AbortSignal): Promise<AcpSession> {
    const { core, conversations, projects, keys } = this.parts;
    const { launch, acp, agentId } = record;
    if (!launch || !acp) throw new ToolError('VALIDATION_ERROR', `${agentId} is the built-in agent, not an ACP agent.`);
    if (core.permissions.suspension) throw new ToolError('PERMISSION_DENIED', core.permissions.suspension);
    const own: NodeJS.ProcessEnv = JSON.parse((launch.hasEnv && (await keys.get(agentId))) || '{}');
    const report = (activity: string): void => conversations.show(record, { activity });
    const env = { ...core.children.environment(conversations.callerOf(record)), ...own };
    const program = await prepare({
      core,
      launch,
      env,
      projectPath: projects.get(record.projectId).path,
      signal,
      report,
    });
    report(`Starting ${acp.name}`);
    const session = new AcpSession(core, conversations, record as AcpRecord, program);
    void aborted(signal).then(() => session.process.end());
    await session.greeting.catch(async (error: unknown) => {
      await session.process.end();
      throw error;
    });
    return session;
  }
}
