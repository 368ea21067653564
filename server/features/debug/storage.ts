import { lstat, readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Core } from '../../core/index.ts';

export const PRUNABLE = ['database', 'logs', 'backups', 'downloads', 'trash'] as const;

export type Prunable = (typeof PRUNABLE)[number];

export interface StorageUse {
  home: string;
  /** `database`, each folder of the data folder, and `other` for its loose files. Largest first. */
  parts: { name: string; bytes: number }[];
  tables: { name: string; bytes: number }[];
}

/** Links are not followed. What vanishes during the walk counts as nothing. */
async function sizeOf(path: string, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const names = await readdir(path).catch(() => []);
  const sizes = await Promise.all(names.map((name) => sizeOf(join(path, name), signal)));
  return sizes.reduce((sum, size) => sum + size, 0);
}

export async function measureStorage({ paths, storage }: Core, signal: AbortSignal): Promise<StorageUse> {
  const sizes = new Map<string, number>();
  for (const entry of await readdir(paths.home, { withFileTypes: true })) {
    const isDatabase = entry.name.startsWith(basename(storage.file));
    const name = entry.isDirectory() ? entry.name : isDatabase ? 'database' : 'other';
    sizes.set(name, (sizes.get(name) ?? 0) + (await sizeOf(join(paths.home, entry.name), signal)));
  }
  return {
    home: paths.home,
    parts: [...sizes].map(([name, bytes]) => ({ name, bytes })).sort((first, second) => second.bytes - first.bytes),
    tables: await storage.measureTables(),
  };
}

/** Frees what Berth can do without. The newest daily backup, and any that is being written, always stay. */
export async function prune({ paths, db }: Core, part: Prunable): Promise<void> {
  if (part === 'database') {
    await db.$executeRaw`VACUUM`;
    await db.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`;
    return;
  }
  const folder = paths.folder(part);
  const names = (await readdir(folder)).sort();
  const newestDaily = names.findLast((name) => name.startsWith('daily-') && name.endsWith('.db'));
  const doomed = part === 'backups' ? names.filter((name) => name.endsWith('.db') && name !== newestDaily) : names;
  for (const name of doomed) await rm(join(folder, name), { recursive: true, force: true });
}
