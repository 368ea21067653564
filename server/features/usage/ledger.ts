import * as z from 'zod';
import { Channel, Collection, type Database, Emitter } from '../../core/index.ts';
import { dayOf, daysBefore } from '../../protocol/models/days.ts';

export const Price = z.object({
  model: z.string(),
  input: z.number(),
  cached: z.number().nullable(),
  output: z.number(),
});
export type Price = z.infer<typeof Price>;

export const UsageRow = z.object({
  day: z.string(),
  model: z.string(),
  projectId: z.string(),
  caller: z.string(),
  calls: z.number(),
  /** Cached ones included. */
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
});
export type UsageRow = z.infer<typeof UsageRow>;

export type Tokens = Pick<UsageRow, 'inputTokens' | 'cachedTokens' | 'outputTokens'>;

const KEPT_DAYS = 400;
/** Enough for the longest budget period. */
const RECENT_DAYS = 31;

function keyOf({ day, model, projectId, caller }: UsageRow): string {
  return JSON.stringify([day, model, projectId, caller]);
}

/** Tokens used, summed by day. The last month is also held in memory, so that a budget check costs no query. */
export class Ledger {
  readonly prices = new Collection<Price>();
  /** Says that the figures have changed. */
  readonly changes = new Channel<null>({ backlog: 1 });
  readonly added = new Emitter<void>();
  private readonly recent = new Map<string, UsageRow>();

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    const now = new Date();
    await this.db.modelUsage.deleteMany({ where: { day: { lt: dayOf(daysBefore(now, KEPT_DAYS)) } } });
    for (const row of await this.between(dayOf(daysBefore(now, RECENT_DAYS)))) this.recent.set(keyOf(row), row);
    for (const price of await this.db.modelPrice.findMany()) this.prices.set(price.model, price);
  }

  async add(call: Omit<UsageRow, 'day' | 'calls'>): Promise<void> {
    const row = { ...call, day: dayOf(new Date()), calls: 1 };
    const before = this.recent.get(keyOf(row));
    for (const field of ['calls', 'inputTokens', 'cachedTokens', 'outputTokens'] as const)
      row[field] += before?.[field] ?? 0;
    this.recent.set(keyOf(row), row);
    this.added.emit();
    const { day, model, projectId, caller } = row;
    await this.db.modelUsage.upsert({
      where: { day_model_projectId_caller: { day, model, projectId, caller } },
      create: row,
      update: row,
    });
    this.changes.emit(null);
  }

  between(from?: string, to?: string): Promise<UsageRow[]> {
    return this.db.modelUsage.findMany({ where: { day: { gte: from, lte: to } }, orderBy: { day: 'asc' } });
  }

  /** What was used from a day within the last month until now, by one project or by all. */
  spentSince(day: string, projectId: string | null): { tokens: number; money: number } {
    const spent = { tokens: 0, money: 0 };
    for (const row of this.recent.values()) {
      if (row.day < day || (projectId !== null && row.projectId !== projectId)) continue;
      spent.tokens += row.inputTokens + row.outputTokens;
      spent.money += this.costOf(row.model, row) ?? 0;
    }
    return spent;
  }

  /** At today's prices, so that a price entered late counts for earlier calls too. Null for a model with none. */
  costOf(model: string, { inputTokens, cachedTokens, outputTokens }: Tokens): number | null {
    const price = this.prices.get(model);
    if (!price) return null;
    return (
      ((inputTokens - cachedTokens) * price.input +
        cachedTokens * (price.cached ?? price.input) +
        outputTokens * price.output) /
      1e6
    );
  }

  async setPrice(price: Price): Promise<void> {
    await this.db.modelPrice.upsert({ where: { model: price.model }, create: price, update: price });
    this.prices.set(price.model, price);
    this.changes.emit(null);
  }

  async removePrice(model: string): Promise<void> {
    await this.db.modelPrice.deleteMany({ where: { model } });
    this.prices.delete(model);
    this.changes.emit(null);
  }
}
