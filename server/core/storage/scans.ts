import Sqlite from 'better-sqlite3';
import { backUp } from './backups.ts';

export interface TableSize {
  name: string;
  bytes: number;
}

function measureTables(file: string): TableSize[] {
  const sqlite = new Sqlite(file, { readonly: true });
  try {
    return sqlite
      .prepare<[], TableSize>(`
        SELECT tbl_name AS name, sum(pgsize) AS bytes FROM dbstat JOIN sqlite_schema USING (name)
        WHERE aggregate = TRUE AND tbl_name NOT LIKE 'sqlite%' GROUP BY tbl_name ORDER BY bytes DESC`)
      .all();
  } finally {
    sqlite.close();
  }
}

/** Work that reads the whole database. On the server's own thread it would hold up every key for that long. */
export const scans = {
  backUp: async (file: string, backups: string) => backUp(file, backups, 'daily'),
  measureTables: async (file: string) => measureTables(file),
};

export type Scan = keyof typeof scans;
export type ScanResult<Name extends Scan> = Awaited<ReturnType<(typeof scans)[Name]>>;
