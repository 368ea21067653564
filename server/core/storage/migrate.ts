import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';

/** The migrations' folders in order. A database's `user_version` counts those applied to it. */
export function listMigrations(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(folder, entry.name))
    .sort();
}

export function schemaVersionOf(sqlite: Sqlite.Database): number {
  return Number(sqlite.pragma('user_version', { simple: true }));
}

/** Applies the pending migrations, all or none. */
export function migrate(sqlite: Sqlite.Database, migrations: string[]): void {
  sqlite.pragma('journal_mode = WAL');
  // With foreign keys on, a migration that redefines a table would delete that table's child rows.
  sqlite.pragma('foreign_keys = OFF');
  sqlite
    .transaction(() => {
      for (const folder of migrations.slice(schemaVersionOf(sqlite))) {
        sqlite.exec(readFileSync(join(folder, 'migration.sql'), 'utf8'));
      }
      const broken = sqlite.pragma('foreign_key_check') as { table: string }[];
      if (broken[0]) throw new Error(`A migration would orphan rows of ${broken[0].table}. Nothing was changed.`);
      sqlite.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}
