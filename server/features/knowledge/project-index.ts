import { Mutex } from 'async-mutex';
import { within } from '../../core/index.ts';
import type { Hit, IndexStatus } from '../../protocol/agents/knowledge.ts';
import { messageOf } from '../../protocol/result.ts';
import type { Files } from '../files/index.ts';
import type { Projects } from '../project/index.ts';
import type { Watcher } from '../watcher/index.ts';
import type { Documents } from './documents/documents.ts';
import type { Asking, OpenIndex } from './open-index.ts';

export interface IndexServices {
  projects: Projects;
  files: Files;
  watcher: Watcher;
  documents: Documents;
}

export interface Found {
  hits: Hit[];
  indexing: boolean;
  warning?: string | undefined;
}

const MAX_FILES = 200_000;
/** A project this small is looked over before each search, which then finds what the watcher has yet to report. */
const SMALL_PROJECT = 500;
const REPORT_MS = 200;

/** Feeds an index with a project's files and documents, for as long as it is open. */
export class ProjectIndex {
  private readonly planning = new Mutex();
  private touched: Set<string> | 'all' = 'all';
  private haveDocumentsChanged = true;
  private hasNews = true;
  private listed: readonly string[] | undefined;
  private hasWork = false;
  private reading: { done: Promise<void>; since: number } | undefined;
  private trouble: string | undefined;
  private reportTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly open: OpenIndex,
    private readonly projectId: string,
    private readonly services: IndexServices,
    private readonly publish: (status: IndexStatus) => void,
  ) {
    const stops = [
      services.watcher.watch(projectId, ({ changes, rescan }) => {
        if (rescan) this.touched = 'all';
        for (const { path } of changes) if (this.touched !== 'all') this.touched.add(path);
        if (rescan || changes.length > 0) this.follow();
      }),
      services.documents.changed.on(() => {
        this.haveDocumentsChanged = true;
        this.follow();
      }),
      open.progressed.on(() => this.report()),
    ];
    void open.ended.then(() => {
      for (const stop of stops) stop();
    });
    this.follow();
  }

  async search(text: string, limit: number, asking: Asking): Promise<Found> {
    const [{ warning, ...query }] = await Promise.all([this.open.prepare(text, limit, asking), this.catchUp(asking)]);
    const indexing = this.reading !== undefined || this.hasWork || (await this.open.hasChunksToEmbed());
    const hits = await this.open.indexer.searchFiles(query);
    if (query.embedding) this.open.embedPending();
    return { hits, indexing, warning: warning ?? this.warning };
  }

  async status(): Promise<IndexStatus> {
    // Taken first, so that counts from before the end never go with a state from after it.
    const state = this.state;
    return { ...(await this.open.indexer.counts()), state, warning: this.warning };
  }

  pause(isPaused: boolean): void {
    this.open.isPaused = isPaused;
    this.read();
    this.report();
  }

  private get state(): IndexStatus['state'] {
    if (this.open.isPaused) return 'paused';
    if (this.reading || this.hasNews || this.planning.isLocked()) return 'reading';
    return this.open.isEmbedding ? 'embedding' : 'ready';
  }

  private get warning(): string | undefined {
    const isCut = (this.listed?.length ?? 0) > MAX_FILES;
    const cut = `Only the first ${MAX_FILES.toLocaleString('en')} files are indexed. Open a smaller folder.`;
    return this.trouble ?? this.open.failure ?? (isCut ? cut : undefined);
  }

  private async catchUp({ signal, patienceMs }: Asking): Promise<void> {
    await this.plan(this.listed !== undefined && this.listed.length <= SMALL_PROJECT);
    if (!this.reading) return;
    const left = Math.max(0, this.reading.since + patienceMs - Date.now());
    await within(left, this.reading.done);
    signal.throwIfAborted();
  }

  private follow(): void {
    this.hasNews = true;
    // `files` hears of the same change, and must drop its list first.
    setImmediate(() => this.plan(false).catch((error: unknown) => this.fail(error)));
  }

  /** Tells the worker what has changed. */
  private plan(fresh: boolean): Promise<void> {
    const { projectId, services } = this;
    return this.planning.runExclusive(async () => {
      if (!this.hasNews && !fresh) return;
      const touched = fresh || this.touched === 'all' ? 'all' : [...this.touched];
      const listing = this.haveDocumentsChanged ? services.documents.list(projectId) : undefined;
      this.touched = new Set();
      this.hasNews = this.haveDocumentsChanged = false;
      try {
        const [paths, documents] = await Promise.all([services.files.list(projectId, { fresh }), listing]);
        const root = services.projects.get(projectId).path;
        await this.open.indexer.plan({
          files: paths === this.listed ? undefined : { root, paths: paths.slice(0, MAX_FILES) },
          documents: documents?.map(({ path, documentId }) => [path, services.documents.fileOf(documentId)]),
          touched,
        });
        this.listed = paths;
      } catch (error) {
        this.touched = 'all';
        this.hasNews = this.haveDocumentsChanged = true;
        throw error;
      }
      this.trouble = undefined;
      this.hasWork = true;
      this.read();
    });
  }

  private read(): void {
    if (this.open.isPaused) return;
    this.reading ??= { since: Date.now(), done: this.readAll() };
  }

  private async readAll(): Promise<void> {
    try {
      do {
        this.hasWork = false;
        this.report();
        if ((await this.open.indexer.work()) === 0) continue;
        this.hasWork = true;
        this.open.keepOpen();
      } while (this.hasWork && !this.open.isPaused);
    } catch (error) {
      this.fail(error);
    }
    this.reading = undefined;
    this.open.embedPending();
    this.report();
  }

  private fail(error: unknown): void {
    this.trouble = `Indexing stopped: ${messageOf(error)}`;
    this.report();
  }

  private report(): void {
    this.reportTimer ??= setTimeout(() => {
      this.reportTimer = undefined;
      // It fails only once the index has closed, and then there is nothing to tell.
      this.status().then(this.publish, () => {});
    }, REPORT_MS).unref();
  }
}
