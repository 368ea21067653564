import type { Database, Statement } from 'better-sqlite3';

/** Up to this many vectors, each is compared in full. Past it, their signs pick the ones that are. */
const MAX_EXACT = 4000;
const SHORTLIST = 256;

export interface Embedded {
  id: number;
  /** Null when the model refused this chunk. */
  vector: Float32Array | null;
}

function signsOf(vector: Float32Array): Buffer {
  const signs = Buffer.alloc(Math.ceil(vector.length / 8));
  for (const [index, value] of vector.entries())
    if (value > 0) signs[index >> 3] = (signs[index >> 3] ?? 0) | (1 << (index & 7));
  return signs;
}

const bytesOf = (vector: Float32Array): Buffer => Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);

/** The chunks' vectors, all from one model. */
export class Vectors {
  private space: { model: string; dimensions: number } | undefined;
  private readonly enqueue: Statement;
  private readonly dequeue: Statement;

  constructor(private readonly db: Database) {
    this.space = db.prepare<[], Vectors['space']>('SELECT * FROM space').get();
    this.enqueue = db.prepare('INSERT INTO unembedded VALUES (?)');
    this.dequeue = db.prepare('DELETE FROM unembedded WHERE id = ?');
  }

  add(id: number): void {
    this.enqueue.run(id);
  }

  remove(id: number): void {
    if (this.dequeue.run(id).changes > 0 || !this.space?.dimensions) return;
    this.db.prepare('DELETE FROM vectors WHERE id = ?').run(id);
    this.db.prepare('DELETE FROM signs WHERE rowid = ?').run(BigInt(id));
  }

  /** The next chunks for the model to see. */
  pending(model: string, limit: number): { id: number; key: string; heading: string; text: string }[] {
    this.enter(model);
    return this.db
      .prepare<[number], ReturnType<Vectors['pending']>[number]>(
        'SELECT id, key, heading, text FROM unembedded CROSS JOIN chunks USING (id) LIMIT ?',
      )
      .all(limit);
  }

  store(model: string, batch: Embedded[]): void {
    if (model !== this.space?.model) return;
    this.enter(model, batch.find(({ vector }) => vector)?.vector?.length);
    this.db.transaction(() => {
      for (const { id, vector } of batch) {
        if (this.dequeue.run(id).changes === 0 || !vector) continue;
        this.db.prepare('INSERT INTO vectors VALUES (?, ?)').run(id, bytesOf(vector));
        this.db.prepare('INSERT INTO signs (rowid, bits) VALUES (?, vec_bit(?))').run(BigInt(id), signsOf(vector));
      }
    })();
  }

  /** The ids of the chunks nearest to a vector, nearest first. */
  nearest(model: string, vector: Float32Array, limit: number): number[] {
    if (model !== this.space?.model) return [];
    this.enter(model, vector.length);
    const isLarge = this.db.prepare('SELECT 1 FROM vectors LIMIT 1 OFFSET ?').get(MAX_EXACT) !== undefined;
    const shortlist = `WHERE id IN (SELECT rowid FROM signs WHERE bits MATCH vec_bit(?) AND k = ${SHORTLIST})`;
    return this.db
      .prepare<Buffer[], { id: number; distance: number | null }>(
        `SELECT id, vec_distance_cosine(vector, ?) AS distance FROM vectors ${isLarge ? shortlist : ''}
         ORDER BY distance NULLS LAST LIMIT ${limit}`,
      )
      .all(bytesOf(vector), ...(isLarge ? [signsOf(vector)] : []))
      .flatMap(({ id, distance }) => (distance !== null && distance < 1 ? [id] : []));
  }

  /** Drops every vector when the model, or the size of what it returns, is another than before. */
  private enter(model: string, size?: number): void {
    if (model === this.space?.model && (size === undefined || size === this.space.dimensions)) return;
    const dimensions = size ?? 0;
    this.db.transaction(() => {
      this.db.exec(`DELETE FROM vectors; DELETE FROM space; DROP TABLE IF EXISTS signs;
        INSERT OR IGNORE INTO unembedded SELECT id FROM chunks`);
      if (size) this.db.exec(`CREATE VIRTUAL TABLE signs USING vec0 (bits bit[${Math.ceil(size / 8) * 8}])`);
      this.db.prepare('INSERT INTO space VALUES (?, ?)').run(model, dimensions);
    })();
    this.space = { model, dimensions };
  }
}
