import type { Core, Dispose, WriteAttempt } from '../../core/index.ts';
import { clientIdOf } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Agents } from '../agent/index.ts';
import { type Projects, pathWithin } from '../project/index.ts';
import { changesFiles } from './plan.ts';

type ConversationRecord = Awaited<ReturnType<Agents['conversations']['get']>>;

/** One agent's right to change the files of a folder. */
export interface Hold {
  agentId: string;
  folder: string;
  /** How it is named to those who wait for it. */
  name: string;
  /** Absent for a hold that lasts until it is released. */
  isOver?: () => boolean;
}

interface Waiter {
  hold: Hold;
  onWait(note: string): void;
  admit(): void;
}

function nameOf({ agentId, title }: Pick<ConversationRecord, 'agentId' | 'title'>): string {
  return agentId === clientIdOf(agentId) ? `“${title}”` : `the worker “${title}”`;
}

/** Lets one agent at a time change a working tree. The others wait, in the order in which they came. */
export class Writers {
  private readonly holds = new Set<Hold>();
  private readonly queue = new Set<Waiter>();

  constructor(
    private readonly core: Core,
    private readonly services: { agents: Agents; projects: Projects },
  ) {}

  /** Frees the holds of turns as they end. */
  async follow(signal: AbortSignal): Promise<void> {
    for await (const _ of this.services.agents.conversations.all.follow(undefined, undefined, signal)) this.advance();
  }

  /** The registry's write gate. The user, plugins and outside MCP clients have no turns, and pass. */
  gate(attempt: WriteAttempt): Promise<Dispose> | undefined {
    const { caller, toolName } = attempt;
    if (caller.kind !== 'agent') return undefined;
    if (toolName !== undefined && !changesFiles(toolName, this.core.registry.find(toolName))) return undefined;
    return this.enter(attempt);
  }

  /**
   * Waits for a hold on behalf of a conversation, which shows the wait, and resolves to what releases that hold. The
   * conversation and its root keep the worktree beyond that, until their turns end or they ask the user a question.
   */
  async take(record: ConversationRecord, hold: Hold, signal: AbortSignal, onWait: Waiter['onWait']): Promise<Dispose> {
    const { conversations } = this.services.agents;
    let shown: string | undefined;
    const show = (note: string): void => {
      if (note === shown) return;
      shown = note;
      conversations.show(record, { activity: note });
      onWait(note);
    };
    try {
      await this.queueFor(hold, signal, show);
    } finally {
      if (record.activity === shown) conversations.show(record, { activity: null });
    }
    const release = (): void => {
      this.holds.delete(hold);
      this.advance();
    };
    // What a worker changes is part of its root's turn. A root that has just been deleted has none.
    const root = await conversations.get(clientIdOf(record.agentId)).catch(() => record);
    for (const each of [root, record]) this.keepForTurn(each, hold.folder);
    return release;
  }

  holdOf({ agentId, projectId, title }: Pick<ConversationRecord, 'agentId' | 'projectId' | 'title'>): Hold {
    return { agentId, name: nameOf({ agentId, title }), folder: this.services.projects.get(projectId).path };
  }

  private queueFor(hold: Hold, signal: AbortSignal, onWait: Waiter['onWait']): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        this.queue.delete(waiter);
        reject(signal.reason);
      };
      const admit = (): void => {
        signal.removeEventListener('abort', giveUp);
        resolve();
      };
      const waiter: Waiter = { hold, onWait, admit };
      signal.addEventListener('abort', giveUp);
      this.queue.add(waiter);
      this.advance();
    });
  }

  /** A process that an agent left running can call tools between its turns. Such a call holds only while it runs. */
  private keepForTurn(record: ConversationRecord, folder: string): void {
    const { agentId, turn } = record;
    if (!turn || [...this.holds].some((each) => each.agentId === agentId && each.isOver?.() === false)) return;
    const isOver = (): boolean => record.turn !== turn || turn.askedAt !== undefined;
    this.holds.add({ agentId, folder, name: nameOf(record), isOver });
  }

  private async enter({ caller, signal, progress }: WriteAttempt): Promise<Dispose> {
    const record = await this.services.agents.conversations.get(caller.id);
    const hold = this.holdOf(record);
    // An ACP agent may give a call up without saying so. It must not take effect after the turn, where no review sees it.
    const left = new AbortController();
    const stopListening = this.core.permissions.delegateLeft.on((id) => {
      if (id === caller.id)
        left.abort(new ToolError('CANCELLED', 'The turn ended while this waited. It was not done.'));
    });
    const onWait = (message: string): void => progress?.({ message });
    const release = await this.take(record, hold, AbortSignal.any([signal, left.signal]), onWait).finally(
      stopListening,
    );
    // The turn holds for it, so a command that outlives the turn, such as a server, keeps nobody waiting.
    if (record.turn) release();
    return release;
  }

  private advance(): void {
    for (const hold of this.holds) if (hold.isOver?.()) this.holds.delete(hold);
    for (const waiter of this.queue) {
      const obstacle = [...this.holds].find((each) => this.blocks(each, waiter.hold));
      if (obstacle) {
        waiter.onWait(`Waiting for ${obstacle.name} to finish changing files`);
        continue;
      }
      this.queue.delete(waiter);
      this.holds.add(waiter.hold);
      waiter.admit();
    }
  }

  /** A conversation's hold is open to its workers, so that it can wait for them. */
  private blocks(held: Hold, wanted: Hold): boolean {
    if ([wanted.agentId, clientIdOf(wanted.agentId)].includes(held.agentId)) return false;
    return (pathWithin(held.folder, wanted.folder) ?? pathWithin(wanted.folder, held.folder)) !== undefined;
  }
}
