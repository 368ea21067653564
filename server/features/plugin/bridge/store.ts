import { Mutex } from 'async-mutex';
import type { Database } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { MB } from '../files/limits.ts';

const MAX_KEYS = 1000;
const MAX_BYTES = 5 * MB;

/** Each plugin's own keys and JSON values. */
export class Store {
  private readonly turn = new Mutex();

  constructor(private readonly db: Database) {}

  get(pluginId: string, key: string): Promise<unknown> {
    return this.turn.runExclusive(async () => {
      const row = await this.db.pluginValue.findUnique({ where: { pluginId_key: { pluginId, key } } });
      return row ? JSON.parse(row.value) : undefined;
    });
  }

  keys(pluginId: string): Promise<string[]> {
    return this.turn.runExclusive(async () => {
      const rows = await this.db.pluginValue.findMany({
        where: { pluginId },
        select: { key: true },
        orderBy: { key: 'asc' },
      });
      return rows.map(({ key }) => key);
    });
  }

  set(pluginId: string, key: string, given: unknown, signal: AbortSignal): Promise<void> {
    return this.turn.runExclusive(async () => {
      const value = JSON.stringify(given);
      const row = { pluginId, key, value, bytes: Buffer.byteLength(key + value) };
      const others = await this.db.pluginValue.aggregate({
        where: { pluginId, key: { not: key } },
        _count: true,
        _sum: { bytes: true },
      });
      if (others._count >= MAX_KEYS || (others._sum.bytes ?? 0) + row.bytes > MAX_BYTES) {
        const limit = `${MAX_KEYS} keys and ${MAX_BYTES / MB} MB`;
        throw new ToolError('LIMIT_EXCEEDED', `A plugin's store holds at most ${limit}. Delete something first.`);
      }
      // A write that waited through an uninstall must not bring data back.
      signal.throwIfAborted();
      await this.db.pluginValue.upsert({ where: { pluginId_key: { pluginId, key } }, create: row, update: row });
    });
  }

  async delete(pluginId: string, key: string): Promise<void> {
    await this.turn.runExclusive(() => this.db.pluginValue.deleteMany({ where: { pluginId, key } }));
  }
}
