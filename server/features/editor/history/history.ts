import { join } from 'node:path';
import { Channel, type Core, type Database, mapInParallel, newId, type Prisma } from '../../../core/index.ts';
import type { Caller } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Locks } from '../disk/locks.ts';
import type { Change } from '../disk/plan.ts';
import { rowsUnder } from '../disk/rows.ts';
import { Blobs } from './blobs.ts';

export type HistoryEntry = Prisma.HistoryEntryGetPayload<object>;

export const AUTO_SAVE = 'Auto-save';
/** Auto-saves within this time of the first share its entry, so that they do not push all else out. */
const AUTO_SAVE_SPAN_MS = 60_000;
const MAX_ENTRIES_PER_FILE = 100;
const MAX_ENTRIES = 50_000;
const MAX_BYTES = 512 * 1024 * 1024;
/** The totals are checked on the first write, and then after this many entries or bytes. */
const CHECK_AFTER = { entries: 200, bytes: 16 * 1024 * 1024 };
const OLDEST_AT_ONCE = 200;

/** Every write through Berth, with the content before and after. */
export class History {
  readonly blobs: Blobs;
  /** The paths whose history grew, by project. */
  readonly changed = new Channel<string>();
  private readonly db: Database;
  /** Keeps pruning from removing content that an entry is about to name. */
  private readonly turns = new Locks();
  private unchecked = { ...CHECK_AFTER };

  constructor(private readonly core: Core) {
    this.db = core.db;
    this.blobs = new Blobs(join(core.paths.home, 'history'));
    core.onShutdown(() => this.inTurn(() => {}));
  }

  /** Stores the changes, then lets `commit` make them. The old content is thus safe before it is replaced. */
  record(changes: readonly Change[], caller: Caller, label: string, commit: () => Promise<void>): Promise<string> {
    return this.inTurn(async () => {
      const groupId = newId('edit');
      const data: Prisma.HistoryEntryCreateManyInput[] = [];
      const sizes = await this.store(changes);
      for (const [index, { ref, before, after }] of changes.entries()) {
        const bytes = sizes[index] ?? 0;
        const versions = { beforeVersion: before?.version ?? null, afterVersion: after?.version ?? null };
        const who = { callerKind: caller.kind, callerName: caller.name };
        data.push({
          groupId,
          projectId: ref.projectId,
          path: ref.path,
          label,
          ...who,
          ...versions,
          bytes,
          createdAt: new Date(),
        });
        this.unchecked.entries++;
        this.unchecked.bytes += bytes;
      }
      await this.db.historyEntry.createMany({ data });
      try {
        await commit();
      } catch (error) {
        await this.remove(await this.db.historyEntry.findMany({ where: { groupId } }));
        throw error;
      }
      this.inTurn(() => this.prune(groupId, data)).catch((err: unknown) =>
        this.core.log.error({ err }, 'pruning the history failed'),
      );
      return groupId;
    });
  }

  /** Newest first. `path` is a file or a folder. */
  list(projectId: string, path: string, limit: number): Promise<HistoryEntry[]> {
    return this.inTurn(() =>
      this.db.historyEntry.findMany({ where: rowsUnder(projectId, path), orderBy: { id: 'desc' }, take: limit }),
    );
  }

  async entry(id: number): Promise<HistoryEntry> {
    const entry = await this.db.historyEntry.findUnique({ where: { id } });
    if (!entry) throw new ToolError('NOT_FOUND', `There is no history entry ${id}. \`berth history list\` shows them.`);
    return entry;
  }

  async group(groupId: string): Promise<[HistoryEntry, ...HistoryEntry[]]> {
    const [first, ...rest] = await this.db.historyEntry.findMany({ where: { groupId } });
    if (!first)
      throw new ToolError('NOT_FOUND', `The history has no change ${groupId}. \`berth history list\` shows them.`);
    return [first, ...rest];
  }

  private inTurn<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    return this.turns.hold(['history'], work);
  }

  /** Gives the bytes that each change newly takes up. Content that several share counts for the first. */
  private store(changes: readonly Change[]): Promise<number[]> {
    const taken = new Set<string>();
    const put = (content: Change['after']): Promise<number> | number => {
      if (!content || taken.has(content.version)) return 0;
      taken.add(content.version);
      return this.blobs.put(content);
    };
    return mapInParallel(changes, async ({ before, after }) => (await put(before)) + (await put(after)));
  }

  private async prune(
    groupId: string,
    written: readonly { projectId: string; path: string; label: string }[],
  ): Promise<void> {
    const crowded = await this.db.$queryRaw<{ path: string }[]>`
      SELECT path FROM HistoryEntry own WHERE groupId = ${groupId} AND ${MAX_ENTRIES_PER_FILE} <
        (SELECT count(*) FROM HistoryEntry WHERE projectId = own.projectId AND path = own.path)`;
    const crowdedPaths = new Set(crowded.map(({ path }) => path));
    for (const { projectId, path, label } of written) {
      const newestFirst = { where: { projectId, path }, orderBy: { id: 'desc' } } as const;
      if (label === AUTO_SAVE)
        await this.joinAutoSaves(await this.db.historyEntry.findMany({ ...newestFirst, take: 2 }));
      if (crowdedPaths.has(path))
        await this.remove(await this.db.historyEntry.findMany({ ...newestFirst, skip: MAX_ENTRIES_PER_FILE }));
      this.changed.emit(path, projectId);
    }
    if (this.unchecked.entries < CHECK_AFTER.entries && this.unchecked.bytes < CHECK_AFTER.bytes) return;
    this.unchecked = { entries: 0, bytes: 0 };
    const { _count, _sum } = await this.db.historyEntry.aggregate({ _count: true, _sum: { bytes: true } });
    let [count, bytes] = [_count, _sum.bytes ?? 0];
    const isOver = (): boolean => count > MAX_ENTRIES || (count > 0 && bytes > MAX_BYTES);
    while (isOver()) {
      const oldest = await this.db.historyEntry.findMany({ orderBy: { id: 'asc' }, take: OLDEST_AT_ONCE });
      for (const entry of oldest) {
        if (!isOver()) break;
        await this.remove([entry]);
        [count, bytes] = [count - 1, bytes - entry.bytes];
      }
    }
  }

  private async joinAutoSaves([latest, earlier]: HistoryEntry[]): Promise<void> {
    if (latest?.label !== AUTO_SAVE || earlier?.label !== AUTO_SAVE || earlier.afterVersion !== latest.beforeVersion)
      return;
    if (latest.createdAt.getTime() - earlier.createdAt.getTime() > AUTO_SAVE_SPAN_MS) return;
    const data = { afterVersion: latest.afterVersion, bytes: Math.max(earlier.bytes, latest.bytes) };
    await this.db.historyEntry.update({ where: { id: earlier.id }, data });
    await this.remove([latest]);
  }

  private async remove(entries: readonly HistoryEntry[]): Promise<void> {
    for (const { id, beforeVersion, afterVersion } of entries) {
      await this.db.historyEntry.delete({ where: { id } });
      for (const version of [beforeVersion, afterVersion]) {
        if (version === null) continue;
        const where = { OR: [{ beforeVersion: version }, { afterVersion: version }] };
        if (!(await this.db.historyEntry.findFirst({ where }))) await this.blobs.remove(version);
      }
    }
  }
}
