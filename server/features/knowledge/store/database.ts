import { rmSync } from 'node:fs';
import Sqlite, { type Database } from 'better-sqlite3';
import { load as loadVectors } from 'sqlite-vec';

/** Raise it when the tables, the chunks or the words change: an index of another version is built again. */
const VERSION = 1;

// A chunk's id is never used twice, so a vector that arrives late cannot land on another chunk.
const TABLES = `
  CREATE TABLE sources (key TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL, problem TEXT) WITHOUT ROWID;
  CREATE INDEX sources_skipped ON sources (key) WHERE problem NOT NULL;
  CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, startLine INTEGER NOT NULL, endLine INTEGER NOT NULL,
    page INTEGER, heading TEXT NOT NULL, text TEXT NOT NULL);
  CREATE INDEX chunks_by_key ON chunks (key);
  CREATE VIRTUAL TABLE words USING fts5 (
    title, heading, body, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2');
  CREATE TABLE unembedded (id INTEGER PRIMARY KEY);
  CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
  CREATE TABLE space (model TEXT NOT NULL, dimensions INTEGER NOT NULL);
  PRAGMA user_version = ${VERSION};`;

export function removeDatabase(file: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
}

function open(file: string): Database {
  const db = new Sqlite(file);
  try {
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    loadVectors(db);
    const version = db.pragma('user_version', { simple: true });
    if (version === 0) db.transaction(() => db.exec(TABLES))();
    else if (version !== VERSION) throw new Error('The index is of another version.');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** All in an index can be made again, so one that does not open is replaced. */
export function openDatabase(file: string): Database {
  try {
    return open(file);
  } catch {
    removeDatabase(file);
    return open(file);
  }
}
