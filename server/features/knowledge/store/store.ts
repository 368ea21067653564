import type { Database, Statement } from 'better-sqlite3';
import type { Hit, IndexStatus } from '../../../protocol/agents/knowledge.ts';
import type { Chunk } from '../text/chunks.ts';
import { wordsOf } from '../text/words.ts';
import { openDatabase } from './database.ts';
import { byWords, fuse, spread } from './ranking.ts';
import type { Reading, Version } from './sources.ts';
import { Vectors } from './vectors.ts';

export interface Query {
  text: string;
  limit: number;
  embedding?: { model: string; vector: Float32Array } | undefined;
  /** A source to leave out. */
  except?: string | undefined;
}

export type Counts = Pick<IndexStatus, 'sources' | 'chunks' | 'unembedded'>;
type StoredChunk = Chunk & { id: number; key: string };

const CANDIDATES = 200;
const MAX_PROBLEMS = 100;

const indexed = (text: string): string => wordsOf(text).join(' ');

/** One index on disk: sources, their chunks, and the words and vectors of those. */
export class Store {
  readonly vectors: Vectors;
  private readonly db: Database;
  private readonly statements = new Map<string, Statement>();

  constructor(file: string) {
    this.db = openDatabase(file);
    this.vectors = new Vectors(this.db);
  }

  close(): void {
    this.db.close();
  }

  versionOf(key: string): Version | undefined {
    return this.sql<Version>('SELECT stamp, hash FROM sources WHERE key = ?').get(key);
  }

  keys(): string[] {
    return this.sql<string>('SELECT key FROM sources').pluck().all();
  }

  counts(): Counts {
    const count = (table: string): number => this.sql<number>(`SELECT count(*) FROM ${table}`).pluck().get() ?? 0;
    const sources = count('sources') - count('sources WHERE problem NOT NULL');
    return { sources, chunks: count('chunks'), unembedded: count('unembedded') };
  }

  problems(): { path: string; reason: string }[] {
    return this.sql<{ path: string; reason: string }>(
      `SELECT key AS path, problem AS reason FROM sources WHERE problem NOT NULL LIMIT ${MAX_PROBLEMS}`,
    ).all();
  }

  /** Stores what was read of each source. One with no reading is removed. */
  write(readings: Iterable<[string, Reading | undefined]>): void {
    this.db.transaction(() => {
      for (const [key, reading] of readings) {
        if (!reading) {
          this.replaceChunks(key, '', []);
          this.sql('DELETE FROM sources WHERE key = ?').run(key);
        } else if (reading.content) {
          const { title, chunks, problem = null } = reading.content;
          this.replaceChunks(key, title, chunks);
          this.sql('REPLACE INTO sources VALUES (?, ?, ?, ?)').run(key, reading.stamp, reading.hash, problem);
        } else {
          const { stamp, hash } = reading;
          this.sql('UPDATE sources SET stamp = ? WHERE key = ? AND hash = ? AND stamp != ?').run(
            stamp,
            key,
            hash,
            stamp,
          );
        }
      }
    })();
  }

  /** Leaves nothing of what was removed in the index's files. */
  scrub(): void {
    this.db.exec(`INSERT INTO words (words) VALUES ('optimize'); PRAGMA wal_checkpoint(TRUNCATE)`);
  }

  search({ text, limit, embedding, except }: Query): Hit[] {
    const words = byWords(this.db, text, CANDIDATES);
    const meaning = embedding ? this.vectors.nearest(embedding.model, embedding.vector, CANDIDATES / 4) : [];
    const hits = fuse({ words, meaning }).flatMap(({ id, foundBy }): Hit[] => {
      const chunk = this.sql<StoredChunk>('SELECT * FROM chunks WHERE id = ?').get(id);
      if (!chunk || chunk.key === except) return [];
      const { key: path, startLine, endLine, page, heading } = chunk;
      return [{ path, startLine, endLine, text: chunk.text, ...(page && { page }), heading, foundBy }];
    });
    return spread(hits).slice(0, limit);
  }

  /** A chunk whose text is unchanged only moves, and so keeps its vector. */
  private replaceChunks(key: string, title: string, chunks: Chunk[]): void {
    const old = new Map<string, number[]>();
    for (const { id, heading, text } of this.sql<StoredChunk>('SELECT * FROM chunks WHERE key = ?').all(key)) {
      const ids = old.get(`${heading}\n${text}`) ?? [];
      ids.push(id);
      old.set(`${heading}\n${text}`, ids);
    }
    const titleWords = indexed(title);
    for (const { startLine, endLine, page, heading, text } of chunks) {
      const kept = old.get(`${heading}\n${text}`)?.pop();
      if (kept !== undefined) {
        this.sql('UPDATE chunks SET startLine = ?, endLine = ?, page = ? WHERE id = ?').run(
          startLine,
          endLine,
          page,
          kept,
        );
        continue;
      }
      const insert = this.sql('INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?)');
      const id = Number(insert.run(key, startLine, endLine, page, heading, text).lastInsertRowid);
      const addWords = this.sql('INSERT INTO words (rowid, title, heading, body) VALUES (?, ?, ?, ?)');
      addWords.run(BigInt(id), titleWords, indexed(heading), indexed(text));
      this.vectors.add(id);
    }
    for (const id of [...old.values()].flat()) {
      this.sql('DELETE FROM chunks WHERE id = ?').run(id);
      this.sql('DELETE FROM words WHERE rowid = ?').run(BigInt(id));
      this.vectors.remove(id);
    }
  }

  private sql<Row>(source: string): Statement<unknown[], Row> {
    const statement = this.statements.get(source) ?? this.db.prepare(source);
    this.statements.set(source, statement);
    return statement as Statement<unknown[], Row>;
  }
}
