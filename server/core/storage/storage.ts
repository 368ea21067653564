import { once } from 'node:events';
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'async-mutex';
import Sqlite from 'better-sqlite3';
import { messageOf, ToolError } from '../../protocol/result.ts';
import { DAMAGED_DATABASE } from '../../protocol/system-errors.ts';
import type { Logger } from '../log.ts';
import type { Paths } from '../paths.ts';
import { backUp, isIntact, lastDailyBackup } from './backups.ts';
import { connectDatabase, type Database } from './database.ts';
import { listMigrations, migrate, schemaVersionOf } from './migrate.ts';
import type { Scan, ScanResult, TableSize } from './scans.ts';

/** A database was found damaged, and the user has not yet said what to do. */
export interface Loss {
  movedTo: string;
  backupAt: number | null;
}

const DAY_MS = 24 * 60 * 60 * 1000;
const BACKUP_CHECK_MS = 60_000;
/** A larger database is checked with its daily backup, not at start, which must not grow with the data. */
const MAX_CHECKED_AT_START_BYTES = 8 * 1024 * 1024;

/** The database file's life: checks, migrations, backups and recovery. */
export class Storage {
  readonly file: string;
  private readonly lossFile: string;
  private readonly damagedMarker: string;
  private readonly restoreFile: string;
  private readonly scanning = new Mutex();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly paths: Paths,
    private readonly log: Logger,
  ) {
    this.file = join(paths.home, 'berth.db');
    this.lossFile = join(paths.home, 'database-lost');
    this.damagedMarker = join(paths.home, 'database-damaged');
    this.restoreFile = join(paths.home, 'restore.db');
  }

  /** Made on each use, since a user who needs space may have deleted it. */
  private get backups(): string {
    return this.paths.folder('backups');
  }

  async open(): Promise<Database> {
    if (existsSync(this.restoreFile)) {
      this.moveAside('replaced');
      renameSync(this.restoreFile, this.file);
      this.acceptLoss();
    }
    if (this.isDamaged()) {
      const movedTo = this.moveAside('corrupt');
      writeFileSync(this.lossFile, movedTo);
      this.log.error({ movedTo }, 'the database was corrupt and has been moved aside');
    }
    rmSync(this.damagedMarker, { force: true });
    await this.upgrade();
    this.timer = setInterval(
      () => this.backUpIfDue().catch((error: unknown) => this.log.error({ err: error }, 'the daily backup failed')),
      BACKUP_CHECK_MS,
    ).unref();
    return connectDatabase(this.file, (error) => {
      if (DAMAGED_DATABASE.test(messageOf(error))) writeFileSync(this.damagedMarker, '');
    });
  }

  /** Waits for a scan: a thread that is ended from outside could be in the middle of a call into SQLite. */
  close(): Promise<void> {
    clearInterval(this.timer);
    return this.scanning.waitForUnlock();
  }

  get loss(): Loss | undefined {
    if (!existsSync(this.lossFile)) return undefined;
    return { movedTo: readFileSync(this.lossFile, 'utf8'), backupAt: lastDailyBackup(this.backups)?.at ?? null };
  }

  acceptLoss(): void {
    rmSync(this.lossFile, { force: true });
  }

  /** Puts the last daily backup in place at the next start. The database in use is then kept beside it. */
  stageRestore(): void {
    const backup = lastDailyBackup(this.backups);
    if (!backup) throw new ToolError('NOT_FOUND', 'There is no daily backup to restore.');
    copyFileSync(backup.file, `${this.restoreFile}.partial`);
    renameSync(`${this.restoreFile}.partial`, this.restoreFile);
  }

  async backUpNow(): Promise<void> {
    if ((await this.scan('backUp')) === 'saved') return;
    writeFileSync(this.damagedMarker, '');
    throw new ToolError('TOOL_FAILED', 'The database is damaged. Restart Berth to be offered the last backup.');
  }

  /** Largest first. */
  measureTables(): Promise<TableSize[]> {
    return this.scan('measureTables');
  }

  private scan<Name extends Scan>(name: Name): Promise<ScanResult<Name>> {
    const workerData = { name, file: this.file, backups: this.backups };
    return this.scanning.runExclusive(
      async () => (await once(new Worker(this.paths.entry('scan'), { workerData }), 'message'))[0],
    );
  }

  private async backUpIfDue(): Promise<void> {
    const isDue = Date.now() - (lastDailyBackup(this.backups)?.at ?? 0) > DAY_MS;
    // The empty database that replaced a corrupt one must not become the backup on offer.
    if (!isDue || this.loss || existsSync(this.damagedMarker)) return;
    await this.backUpNow();
  }

  private isDamaged(): boolean {
    if (!existsSync(this.file)) return false;
    // SQLite takes an empty file for a new database, which one that has been backed up is not.
    if (statSync(this.file).size === 0) return lastDailyBackup(this.backups) !== undefined;
    const sqlite = new Sqlite(this.file);
    try {
      sqlite.prepare('SELECT count(*) FROM sqlite_schema').get();
      const isCheckDue = existsSync(this.damagedMarker) || statSync(this.file).size <= MAX_CHECKED_AT_START_BYTES;
      return isCheckDue && !isIntact(sqlite);
    } catch (error) {
      if (error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code)) return true;
      throw error;
    } finally {
      sqlite.close();
    }
  }

  private async upgrade(): Promise<void> {
    const migrations = listMigrations(join(this.paths.install, 'prisma', 'migrations'));
    const sqlite = new Sqlite(this.file);
    try {
      const version = schemaVersionOf(sqlite);
      if (version > migrations.length) {
        throw new Error(
          `${this.file} was written by a newer Berth. Upgrade Berth, or set BERTH_HOME to another folder.`,
        );
      }
      if (version === migrations.length) return;
      if (version > 0) await backUp(this.file, this.backups, 'migration');
      migrate(sqlite, migrations);
    } finally {
      sqlite.close();
    }
  }

  private moveAside(reason: string): string {
    const target = join(this.paths.home, `berth.${reason}-${Date.now()}.db`);
    for (const suffix of ['', '-wal', '-shm']) {
      if (existsSync(this.file + suffix)) renameSync(this.file + suffix, target + suffix);
    }
    return target;
  }
}
