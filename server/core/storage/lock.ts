import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import type { Dispose } from '../state/emitter.ts';

/**
 * Takes the data folder for this process, or returns undefined when another has it. SQLite's file lock is the
 * system's own, so it cannot go stale: it ends with the process, however that ends.
 */
export function lockDataFolder(home: string): Dispose | undefined {
  const sqlite = new Sqlite(join(home, 'server.lock'), { timeout: 0 });
  try {
    sqlite.exec('BEGIN IMMEDIATE');
    return () => sqlite.close();
  } catch (error) {
    sqlite.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
