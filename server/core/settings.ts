import type * as z from 'zod';
import { ToolError } from '../protocol/result.ts';
import type { SettingEntry } from '../protocol/settings.ts';
import { Collection } from './state/collection.ts';
import { Emitter } from './state/emitter.ts';
import type { Database } from './storage/database.ts';
import { describeIssues } from './tools/arguments.ts';
import { jsonSchemaOf } from './tools/catalogue.ts';

interface SettingDefinition<Value> {
  title: string;
  description: string;
  schema: z.ZodType<Value>;
  default: NoInfer<Value>;
}

export interface Setting<Value> {
  get(): Value;
  set(value: Value): Promise<void>;
  changed: Emitter<Value>;
}

/** The user's settings. Each feature defines its own; the Settings page and the CLI are made from them. */
export class Settings {
  readonly entries = new Collection<SettingEntry>();
  private readonly known = new Map<string, { schema: z.ZodType; changed: { emit(value: unknown): void } }>();
  private stored = new Map<string, unknown>();

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    this.stored = new Map((await this.db.setting.findMany()).map(({ key, value }) => [key, JSON.parse(value)]));
  }

  define<Value>(
    key: string,
    { title, description, schema, default: defaultValue }: SettingDefinition<Value>,
  ): Setting<Value> {
    const stored = this.stored.has(key) ? schema.safeParse(this.stored.get(key)) : undefined;
    const value = stored?.success ? stored.data : defaultValue;
    const changed = new Emitter<Value>();
    this.known.set(key, { schema, changed });
    this.entries.set(key, { key, title, description, schema: jsonSchemaOf(schema, 'input'), defaultValue, value });
    return { get: () => this.entry(key).value as Value, set: (next) => this.set(key, next), changed };
  }

  entry(key: string): SettingEntry {
    const entry = this.entries.get(key);
    if (!entry) throw new ToolError('NOT_FOUND', `There is no setting "${key}". \`berth settings list\` shows them.`);
    return entry;
  }

  async set(key: string, given: unknown): Promise<void> {
    this.entry(key);
    const parsed = this.known.get(key)?.schema.safeParse(given);
    if (parsed?.error)
      throw new ToolError('VALIDATION_ERROR', `Invalid value for ${key}. ${describeIssues(parsed.error)}`);
    const value = JSON.stringify(parsed?.data);
    await this.db.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
    this.publish(key, parsed?.data);
  }

  async reset(key: string): Promise<void> {
    const { defaultValue } = this.entry(key);
    await this.db.setting.deleteMany({ where: { key } });
    this.publish(key, defaultValue);
  }

  private publish(key: string, value: unknown): void {
    this.entries.update(key, { value });
    this.known.get(key)?.changed.emit(value);
  }
}
