import { Collection, type Core, Emitter } from '../../core/index.ts';
import type { Attempt } from '../../protocol/agents/attempts.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Services } from './services.ts';

interface Used {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
}

export interface AttemptRecord extends Omit<Attempt, 'tokens' | 'cost'> {
  /** The whole task, until its agent has it. */
  unsent?: string | undefined;
  /** The commits that have been merged into the project. */
  merges?: string[];
  /** By model. */
  used: Record<string, Used>;
}

/** The attempts that still have a worktree. While one is here, its cookies are its own and its project pays for it. */
export class Store {
  readonly all = new Collection<Attempt>({ scopeOf: ({ projectId }) => projectId });
  readonly changed = new Emitter<void>();
  readonly records = new Map<string, AttemptRecord>();

  constructor(
    private readonly core: Core,
    private readonly services: Pick<Services, 'browser' | 'models' | 'usage'>,
  ) {}

  async load(): Promise<void> {
    for (const { data } of await this.core.db.attempt.findMany()) this.admit({ ...JSON.parse(data), tabId: null });
  }

  get(agentId: string): AttemptRecord {
    const record = this.records.get(agentId);
    if (record) return record;
    throw new ToolError('NOT_FOUND', `There is no attempt ${agentId}. \`berth attempt list\` shows them.`);
  }

  where(matches: (record: AttemptRecord) => boolean): AttemptRecord[] {
    return [...this.records.values()].filter(matches);
  }

  async add(record: AttemptRecord): Promise<void> {
    await this.core.db.attempt.create({ data: { agentId: record.agentId, data: JSON.stringify(record) } });
    this.admit(record);
  }

  async save(record: AttemptRecord, fields: Partial<AttemptRecord> = {}): Promise<void> {
    this.show(Object.assign(record, fields));
    const { agentId } = record;
    await this.core.db.attempt.updateMany({ where: { agentId }, data: { data: JSON.stringify(record) } });
  }

  async delete({ agentId, worktreeProjectId }: AttemptRecord): Promise<void> {
    this.records.delete(agentId);
    this.all.delete(agentId);
    this.services.browser.contextOf.delete(worktreeProjectId);
    this.services.models.accountOf.delete(worktreeProjectId);
    this.changed.emit();
    await this.core.db.attempt.deleteMany({ where: { agentId } });
  }

  /** A price that is entered late counts for what was already used. */
  async followPrices(signal: AbortSignal): Promise<void> {
    for await (const _ of this.services.usage.prices.follow(undefined, undefined, signal)) {
      for (const record of this.records.values()) this.show(record);
    }
  }

  viewOf({ unsent: _unsent, merges: _merges, used, ...shown }: AttemptRecord): Attempt {
    const costs = Object.entries(used).map(([model, tokens]) => this.services.usage.costOf(model, tokens));
    const isPriced = costs.length > 0 && !costs.includes(null);
    return {
      ...shown,
      tokens: Object.values(used).reduce((sum, each) => sum + each.inputTokens + each.outputTokens, 0),
      cost: isPriced ? costs.reduce<number>((sum, each) => sum + (each ?? 0), 0) : null,
    };
  }

  private admit(record: AttemptRecord): void {
    const { browser, models } = this.services;
    const { agentId, projectId, worktreeProjectId } = record;
    this.records.set(agentId, record);
    browser.contextOf.set(worktreeProjectId, agentId);
    // An attempt can be made from within another.
    models.accountOf.set(worktreeProjectId, models.accountOf.get(projectId) ?? projectId);
    this.show(record);
  }

  private show(record: AttemptRecord): void {
    if (!this.records.has(record.agentId)) return;
    this.all.set(record.agentId, this.viewOf(record));
    this.changed.emit();
  }
}
