import { Collection, type Core } from '../../../core/index.ts';
import type { Conversation, StopReason } from '../../../protocol/agents.ts';
import { type Delegate, MODES } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import { MAX_CONVERSATIONS_PER_PROJECT } from '../limits.ts';
import type { ConversationRecord } from './record.ts';

const WAITS_FOR_USER = new Set<StopReason | undefined>(['question', 'stalled', 'max_steps', 'max_tokens', 'error']);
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

  async save(record: ConversationRecord, fields: Partial<ConversationRecord> = {}): Promise<void> {
    this.show(record, fields);
    const data = { isBusy: record.turn !== undefined || record.queue.length > 0, data: JSON.stringify(record) };
    await this.core.db.conversation.updateMany({ where: { agentId: record.agentId }, data });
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
      name: record.acp?.name ?? 'Agent',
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
    const isRunning = record.turn !== undefined;
    const needsYou = isRunning
      ? this.core.permissions.requests.values().some(({ caller }) => caller.id === agentId)
      : WAITS_FOR_USER.has(record.lastStop);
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
      state: needsYou ? 'needsYou' : isRunning ? 'working' : 'done',
      queue: record.queue.map(({ messageId, text }) => ({ messageId, text: text.slice(0, QUEUE_PREVIEW) })),
    };
  }

  private admit(record: ConversationRecord): ConversationRecord {
    this.records.set(record.agentId, record);
    this.show(record);
    return record;
  }
}
