import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { type Core, type Dispose, Emitter } from '../../core/index.ts';
import { failureOf, messageOf, ToolError } from '../../protocol/result.ts';
import type { Embedder } from './embedder.ts';
import type { Indexer } from './store/indexer.entry.ts';
import type { Query } from './store/store.ts';

const IDLE_MS = 5 * 60 * 1000;
const BATCH = 32;
/** A model that failed is left alone for this long, so that searches do not each wait for it. */
const REST_MS = 15_000;

export interface Asking {
  signal: AbortSignal;
  /** How long to wait for the embedding model, and for indexing that has just begun. */
  patienceMs: number;
}

/** An index in use: its worker, and the embedding of its chunks. It closes itself when left alone. */
export class OpenIndex {
  readonly indexer: BirpcReturn<Indexer>;
  readonly progressed = new Emitter<void>();
  /** Settles when the worker has gone, for whatever reason. */
  readonly ended: Promise<void>;
  isEmbedding = false;
  isPaused = false;
  /** Why the model is being left alone. */
  failure: string | undefined;
  private readonly closing = new AbortController();
  private readonly idle = setTimeout(() => void this.close(), IDLE_MS).unref();
  private readonly stopFollowing: Dispose;
  private retry: NodeJS.Timeout | undefined;
  private embedding = new AbortController();
  private hasNewChunks = false;

  constructor(
    core: Core,
    file: string,
    private readonly embedder: Embedder,
  ) {
    const workerData = { file, extractor: core.paths.entry('extractor') };
    const worker = new Worker(core.paths.entry('indexer'), { workerData });
    this.indexer = createBirpc<Indexer>(
      {},
      { post: (message) => worker.postMessage(message), on: (listener) => worker.on('message', listener), timeout: -1 },
    );
    let cause = 'it was closed';
    worker.on('error', (err) => {
      core.log.error({ err }, 'an index failed');
      cause = messageOf(err);
    });
    this.stopFollowing = embedder.setting.changed.on(() => {
      this.failure = undefined;
      this.embedding.abort();
      this.embedPending();
    });
    this.ended = new Promise((resolve) =>
      worker.once('exit', () => {
        this.release();
        this.indexer.$close(new ToolError('TOOL_FAILED', `The index stopped: ${cause}. Try again.`));
        resolve();
      }),
    );
  }

  get isClosed(): boolean {
    return this.closing.signal.aborted;
  }

  keepOpen(): void {
    if (!this.isClosed) this.idle.refresh();
  }

  close(): Promise<void> {
    if (!this.isClosed) this.indexer.close().catch(() => {});
    this.release();
    return this.ended;
  }

  /** The query with its vector, or else with the reason that it has none. */
  async prepare(text: string, limit: number, { signal, patienceMs }: Asking): Promise<Query & { warning?: string }> {
    this.keepOpen();
    if (!this.embedder.setting.get()) return { text, limit };
    if (this.failure) return { text, limit, warning: this.failure };
    const tooLate = AbortSignal.timeout(patienceMs);
    try {
      const model = this.embedder.identify();
      const [vector] = await this.embedder.embed([text], AbortSignal.any([signal, tooLate]));
      return { text, limit, embedding: vector && { model, vector } };
    } catch (error) {
      signal.throwIfAborted();
      const warning = this.embedder.explain(tooLate.aborted ? 'It did not answer in time.' : error);
      // A policy may refuse this one query and no other, and a model that is late may only be busy with the index.
      const isBusy = tooLate.aborted && this.isEmbedding;
      if (!isBusy && failureOf(error).code !== 'PERMISSION_DENIED') this.fail(warning);
      return { text, limit, warning };
    }
  }

  /** Gives the model the chunks that it has not seen, in the background. */
  embedPending(): void {
    this.hasNewChunks = true;
    if (this.isEmbedding || this.failure) return;
    this.isEmbedding = this.mayEmbed;
    if (this.isEmbedding) void this.embedAll();
    this.progressed.emit();
  }

  async hasChunksToEmbed(): Promise<boolean> {
    return this.isEmbedding && (await this.indexer.pending(this.embedder.identify(), 1)).length > 0;
  }

  private get mayEmbed(): boolean {
    return !this.isClosed && !this.isPaused && !this.failure && this.embedder.setting.get() !== '';
  }

  private async embedAll(): Promise<void> {
    while (this.hasNewChunks && this.mayEmbed) {
      this.hasNewChunks = false;
      this.embedding = new AbortController();
      const { signal } = this.embedding;
      try {
        const model = this.embedder.identify();
        const batch = await this.indexer.pending(model, BATCH);
        if (batch.length === 0) continue;
        const texts = batch.map(({ key, heading, text }) => `${key} ${heading}\n${text}`);
        const vectors = await this.embedder.embedWhatItTakes(texts, signal);
        signal.throwIfAborted();
        await this.indexer.storeVectors(
          model,
          batch.map(({ id }, index) => ({ id, vector: vectors[index] ?? null })),
        );
        this.hasNewChunks = true;
        this.keepOpen();
        this.progressed.emit();
      } catch (error) {
        if (!signal.aborted) this.fail(this.embedder.explain(error));
      }
    }
    this.isEmbedding = false;
    this.progressed.emit();
  }

  private fail(message: string): void {
    this.failure = message;
    this.progressed.emit();
    clearTimeout(this.retry);
    this.retry = setTimeout(() => {
      this.failure = undefined;
      this.embedPending();
    }, REST_MS).unref();
  }

  private release(): void {
    this.closing.abort();
    this.embedding.abort();
    this.stopFollowing();
    clearTimeout(this.idle);
    clearTimeout(this.retry);
  }
}
