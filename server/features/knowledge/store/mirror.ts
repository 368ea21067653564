import { join } from 'node:path';
import type { Hit } from '../../../protocol/agents/knowledge.ts';
import { isConverted } from '../../../protocol/agents/knowledge-paths.ts';
import { chunksOf } from '../text/chunks.ts';
import { isIndexable, type Reading, readSource } from './sources.ts';
import type { Query, Store } from './store.ts';

/** What an index should hold of the disk. A part that is left out stays as it was. */
export interface Plan {
  files?: { root: string; paths: readonly string[] } | undefined;
  /** Each added document's path, and the file that has its text. */
  documents?: [string, string][] | undefined;
  /** The paths that may have changed. */
  touched: string[] | 'all';
}

/** A text that is handed over, not read from a file. */
export interface Note {
  key: string;
  stamp: string;
  text: string;
}

/** Work is done in slices of this length, between which searches are answered. */
const SLICE_MS = 50;
const MAX_RERANKINGS = 3;

/** Keeps a store like its sources. */
export class Mirror {
  private root = '';
  private paths = new Set<string>();
  private documents = new Map<string, string>();
  private readonly queue = new Set<string>();

  constructor(
    readonly store: Store,
    private readonly extractor: string,
  ) {}

  get waiting(): number {
    return this.queue.size;
  }

  plan({ files, documents, touched }: Plan): void {
    if (documents) {
      for (const key of [...this.documents.keys(), ...documents.map(([path]) => path)]) this.queue.add(key);
      this.documents = new Map(documents);
    }
    if (files) {
      const before = this.paths;
      this.root = files.root;
      this.paths = new Set(files.paths.filter((path) => before.has(path) || isIndexable(path)));
      for (const path of before) if (!this.paths.has(path)) this.queue.add(path);
      const added = [...this.paths].filter((path) => !before.has(path));
      // A PDF takes as long as a thousand source files, which should not wait behind it.
      for (const path of added) if (!isConverted(path)) this.queue.add(path);
      for (const path of added) this.queue.add(path);
    }
    const changed = touched === 'all' ? this.store.keys() : touched.filter((path) => this.paths.has(path));
    for (const key of changed) this.queue.add(key);
  }

  async work(): Promise<void> {
    const readings = new Map<string, Reading | undefined>();
    // Writing takes about four times as long as reading.
    const deadline = performance.now() + SLICE_MS / 5;
    for (const key of this.queue) {
      this.queue.delete(key);
      readings.set(key, await this.read(key));
      if (performance.now() > deadline) break;
    }
    this.store.write(readings);
  }

  /** Checks every hit against the disk, so that none is stale however far indexing is behind. */
  async searchFiles(query: Query): Promise<Hit[]> {
    for (let round = 0; ; round++) {
      const hits = this.store.search(query);
      const versions = new Map(hits.map(({ path }) => [path, this.store.versionOf(path)?.hash]));
      const readings = new Map<string, Reading | undefined>();
      for (const path of versions.keys()) readings.set(path, await this.read(path));
      this.store.write(readings);
      const current = hits.filter(({ path }) => readings.get(path)?.hash === versions.get(path));
      if (current.length === hits.length || round === MAX_RERANKINGS) return current;
    }
  }

  /** Removes the notes that are not among these, and returns the keys of those that are new or changed. */
  retain(stamps: Map<string, string>): string[] {
    const gone = this.store.keys().filter((key) => !stamps.has(key));
    this.store.write(gone.map((key) => [key, undefined]));
    if (gone.length > 0) this.store.scrub();
    return [...stamps].flatMap(([key, stamp]) => (this.store.versionOf(key)?.stamp === stamp ? [] : [key]));
  }

  put({ key, stamp, text }: Note): void {
    this.store.write([[key, { stamp, hash: '', content: { title: '', chunks: chunksOf(text, 'prose') } }]]);
  }

  private async read(key: string): Promise<Reading | undefined> {
    const document = this.documents.get(key);
    if (!document && !this.paths.has(key)) return undefined;
    const source = { key, file: document ?? join(this.root, key), isDocument: document !== undefined };
    return readSource(source, this.store.versionOf(key), this.extractor);
  }
}
