import { readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

const KEPT_OF_EACH_KIND = 3;

export type BackupKind = 'daily' | 'migration';

/** Backups of one kind, oldest first. */
export function listBackups(folder: string, kind: BackupKind): string[] {
  return readdirSync(folder)
    .filter((name) => name.startsWith(`${kind}-`) && name.endsWith('.db'))
    .sort()
    .map((name) => join(folder, name));
}

export function isIntact(sqlite: Sqlite.Database): boolean {
  return sqlite.pragma('quick_check(1)', { simple: true }) === 'ok';
}

/** Copies the database. A damaged one is refused, so that it never pushes a good backup out. */
export async function backUp(file: string, folder: string, kind: BackupKind): Promise<'saved' | 'damaged'> {
  const partial = join(folder, `${kind}.partial`);
  const sqlite = new Sqlite(file, { readonly: true });
  try {
    if (!isIntact(sqlite)) return 'damaged';
    rmSync(partial, { force: true });
    // All in one step, since a write between two steps makes SQLite begin again.
    await sqlite.backup(partial, { progress: ({ totalPages }) => totalPages });
  } catch (error) {
    // Half a copy would hold the last of a nearly full disk.
    rmSync(partial, { force: true });
    throw error;
  } finally {
    sqlite.close();
  }
  renameSync(partial, join(folder, `${kind}-${new Date().toISOString().replaceAll(':', '-')}.db`));
  for (const old of listBackups(folder, kind).slice(0, -KEPT_OF_EACH_KIND)) rmSync(old);
  return 'saved';
}

export function lastDailyBackup(folder: string): { file: string; at: number } | undefined {
  const file = listBackups(folder, 'daily').at(-1);
  return file ? { file, at: statSync(file).mtimeMs } : undefined;
}
