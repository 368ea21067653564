import { Collection, type Core } from '../../../core/index.ts';
import { describeNeed } from '../../../protocol/access/needs.ts';
import type { Conversation, StopReason } from '../../../protocol/agents/agents.ts';
import { clientIdOf, type Delegate, MODES } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import { MAX_CONVERSATIONS_PER_PROJECT } from '../limits.ts';
import { type ConversationRecord, isAsking } from './record.ts';

const WAITS_AFTER: Partial<Record<StopReason, string>> = {
  stalled: 'A word from you: it made no progress',
  max_steps: 'A word from you: it reached its step limit',
  max_tokens: 'A word from you: its reply was cut off',
  error: 'A word from you: its turn failed',
};
const QUEUE_PREVIEW = 300;

/** The conversations, loaded as they are needed. Each has one record in memory, changed only through this class. */
export class Conversations {
  readonly all = new Collection<Conversation>({
    scopeOf: ({ projectId }) => projectId,
    onSubscribe: async (projectId) => {
      if (projectId) await this.where({ projectId });
      return () => {};
    },
  });
  private readonly records = new Map<string, ConversationRecord>();

  constructor(private readonly core: Core) {}

  async get(agentId: string): Promise<ConversationRecord> {
    const record = this.records.get(agentId) ?? (await this.where({ agentId }))[0];
    if (!record)
      throw new ToolError('NOT_FOUND', `There is no conversation ${agentId}. \`berth agent list\` shows them.`);
    return record;
  }

  async where(where: {
    agentId?: string;
    projectId?: string;
    parentId?: string;
    isBusy?: true;
  }): Promise<ConversationRecord[]> {
    const records = (await this.core.db.conversation.findMany({ where })).map(
      ({ agentId, data }) => this.records.get(agentId) ?? this.admit({ ...JSON.parse(data), activity: null }),
    );
    // A worker's mode depends on its parent's.
    for (const { parentId } of records) if (parentId) await this.get(parentId);
    return records;
  }

  async create(record: ConversationRecord): Promise<ConversationRecord> {
    const { agentId, projectId, parentId } = record;
    if ((await this.core.db.conversation.count({ where: { projectId } })) >= MAX_CONVERSATIONS_PER_PROJECT) {
      throw new ToolError(
        'LIMIT_EXCEEDED',
        `A project keeps ${MAX_CONVERSATIONS_PER_PROJECT} conversations. Delete some first.`,
      );
    }
    await this.core.db.conversation.create({
      data: { agentId, projectId, parentId, isBusy: false, data: JSON.stringify(record) },
    });
    return this.admit(record);
  }

  /** Changes what is shown. It reaches the disk with the next `save`. */
  show(record: ConversationRecord, fields: Partial<ConversationRecord> = {}): void {
    Object.assign(record, fields);
    if (this.records.has(record.agentId)) this.all.set(record.agentId, this.viewOf(record));
  }

  /** Fields that cannot be stored are taken back, so that a refused change has no effect. */
  async save(record: ConversationRecord, fields: Partial<ConversationRecord> = {}): Promise<void> {
    const before = { ...record };
    this.show(record, fields);
    const data = { isBusy: record.turn !== undefined || record.queue.length > 0, data: JSON.stringify(record) };
    try {
      await this.core.db.conversation.updateMany({ where: { agentId: record.agentId }, data });
    } catch (error) {
      const keys = (Object.keys(fields) as (keyof ConversationRecord)[]).filter((key) => record[key] === fields[key]);
      this.show(record, Object.fromEntries(keys.map((key) => [key, before[key]])));
      throw error;
    }
  }

  async delete(agentId: string): Promise<void> {
    await this.core.db.conversation.deleteMany({ where: { agentId } });
    this.records.delete(agentId);
    this.all.delete(agentId);
  }

  /** The conversation as a caller. Its mode is read on each use, and is never above its parent's. */
  callerOf(record: ConversationRecord): Delegate {
    const parent = record.parentId ? this.records.get(record.parentId) : undefined;
    const ceiling = parent && this.callerOf(parent);
    return {
      kind: 'agent',
      id: record.agentId,
      name: record.acp?.name ?? (record.parentId ? `Worker “${record.title}”` : 'Agent'),
      projectId: record.projectId,
      get mode() {
        return ceiling && MODES.indexOf(ceiling.mode) < MODES.indexOf(record.mode) ? ceiling.mode : record.mode;
      },
    };
  }

  findCaller(agentId: string): Delegate | undefined {
    const record = this.records.get(agentId);
    return record && this.callerOf(record);
  }

  viewOf(record: ConversationRecord): Conversation {
    const { agentId, projectId, parentId, title, model, acp, mode, isUnread, activity, plan, context, updatedAt } =
      record;
    const isRunning = record.turn !== undefined && !isAsking(record);
    const waitsFor = this.waitOf(record) ?? null;
    return {
      ...{
        agentId,
        projectId,
        parentId,
        title,
        model,
        acp,
        mode,
        isUnread,
        activity,
        plan,
        context,
        updatedAt,
        isRunning,
      },
      waitsFor,
      isAsking: isAsking(record),
      state: waitsFor ? 'needsYou' : isRunning ? 'working' : 'done',
      queue: record.queue.map(({ messageId, text }) => ({ messageId, text: text.slice(0, QUEUE_PREVIEW) })),
    };
  }

  private waitOf(record: ConversationRecord): string | undefined {
    const { agentId, parentId, turn, lastStop, question } = record;
    const answer = `An answer: ${question?.slice(0, QUEUE_PREVIEW)}`;
    if (isAsking(record)) return answer;
    if (turn) {
      const request = this.core.permissions.requests
        .values()
        .find(({ caller }) => caller.id === agentId || clientIdOf(caller.id) === agentId);
      return request && `Leave to ${request.needs.slice(0, 3).map(describeNeed).join(' and ')}`;
    }
    // A worker that stops short answers to its parent.
    if (parentId || !lastStop) return undefined;
    return lastStop === 'question' ? answer : WAITS_AFTER[lastStop];
  }

  private admit(record: ConversationRecord): ConversationRecord {
    this.records.set(record.agentId, record);
    this.show(record);
    return record;
  }
}
