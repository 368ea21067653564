import { type Dispose, Emitter } from '../../../core/index.ts';
import type { UnconfirmedEdits } from '../../../protocol/files/editor.ts';
import { isUnder, parentOf } from '../../../protocol/files/paths.ts';
import type { FileChanges } from '../../../protocol/files/watcher.ts';
import type { Watcher } from '../../watcher/index.ts';
import { UnreadableFile } from '../disk/errors.ts';
import type { Locks } from '../disk/locks.ts';
import { type DiskFile, type FileRef, type Reader, textOf } from '../disk/reader.ts';
import { toLf } from '../text/line-endings.ts';
import { Document } from './document.ts';
import { type DraftStore, keyOf } from './draft-store.ts';
import type { Reviews } from './reviews.ts';

export interface TextChange {
  projectId: string;
  path: string;
  /** With LF endings. */
  text: string;
  /** False once the text is the same as on disk. */
  isDraft: boolean;
}

interface Loaded {
  document: Document;
  holders: number;
  unwatch: Dispose;
}

/** The documents in memory. One stays there, following the disk, for as long as something holds it. */
export class Documents {
  /** The text of an open or unsaved file changed, or it became clean. */
  readonly textChanged = new Emitter<TextChange>();
  private readonly loaded = new Map<string, Loaded>();
  private readonly byDocument = new WeakMap<Document, Loaded>();

  constructor(
    private readonly locks: Locks,
    private readonly reader: Reader,
    private readonly drafts: DraftStore,
    private readonly reviews: Reviews,
    private readonly watcher: Watcher,
  ) {}

  /** Whether the file has text or a state that the disk alone does not give. */
  knows(ref: FileRef): boolean {
    return this.loaded.has(keyOf(ref)) || this.drafts.has(ref);
  }

  paths(projectId: string): string[] {
    const refs = [
      ...this.drafts.all.values(projectId),
      ...[...this.loaded.values()].map(({ document }) => document.ref),
    ];
    return [...new Set(refs.filter((ref) => ref.projectId === projectId).map(({ path }) => path))];
  }

  /** Runs `work` under the file's lock, on a document that has just been brought up to date with the disk. */
  access<Value>(
    ref: FileRef,
    work: (document: Document) => Value | Promise<Value>,
    recover?: UnconfirmedEdits,
  ): Promise<Value> {
    return this.locks.hold([ref.absolute], () => this.accessLocked(ref, work, { fallback: recover?.base }));
  }

  /** `fallback` is the text to start from if there is neither a draft nor a readable file. */
  async accessLocked<Value>(
    ref: FileRef,
    work: (document: Document) => Value | Promise<Value>,
    { basedOn, fallback }: { basedOn?: string | undefined; fallback?: string | undefined } = {},
  ): Promise<Value> {
    const file = await this.read(ref, this.knows(ref) || fallback !== undefined);
    const { document } = this.loaded.get(keyOf(ref)) ?? (await this.load(ref, file, fallback));
    const release = this.hold(document);
    try {
      document.review = await this.reviews.read(ref);
      await document.followDisk(file, basedOn);
      return await work(document);
    } finally {
      release();
    }
  }

  /** Runs `work` under the lock of a document that the caller holds, without looking at the disk. */
  lock<Value>(document: Document, work: () => Promise<Value>): Promise<Value> {
    return this.locks.hold([document.ref.absolute], work);
  }

  hold(document: Document): Dispose {
    const entry = this.byDocument.get(document);
    if (!entry) throw new Error('Only a loaded document can be held.');
    entry.holders++;
    return () => {
      if (--entry.holders > 0) return;
      entry.unwatch();
      if (this.loaded.get(keyOf(document.ref)) === entry) this.loaded.delete(keyOf(document.ref));
    };
  }

  /** Watches the disk for a held document. */
  watch(document: Document): void {
    const entry = this.byDocument.get(document);
    if (!entry) return;
    const { projectId, path } = document.ref;
    const concerns = ({ rescan, changes }: FileChanges): boolean =>
      rescan || changes.some((each) => isUnder(path, each.path));
    const stops = [
      this.watcher.watch(projectId, (batch) => concerns(batch) && this.refresh(document.ref)),
      this.watcher.alsoWatch(projectId, parentOf(path)),
    ];
    entry.unwatch();
    entry.unwatch = () => {
      for (const stop of stops) stop();
    };
  }

  async refresh(ref: FileRef): Promise<void> {
    await this.locks.hold([ref.absolute], () => (this.knows(ref) ? this.accessLocked(ref, () => {}) : undefined));
  }

  /** Follows a file that was moved on disk. Unsaved text that the new path already had is merged in. */
  move(from: FileRef, to: FileRef): Promise<void> {
    return this.locks.hold([from.absolute, to.absolute], async () => {
      if (!this.knows(from)) return;
      const displaced = await this.drafts.read(to);
      await this.accessLocked(from, async (document) => {
        await document.moveTo(to);
        const entry = this.loaded.get(keyOf(from));
        this.loaded.delete(keyOf(from));
        if (entry) this.loaded.set(keyOf(to), entry);
        if (entry && entry.holders > 1) this.watch(document);
        await this.accessLocked(
          to,
          () => displaced && document.recover({ base: '', sent: [], unsent: [[0, 0, displaced.text]] }),
        );
        this.textChanged.emit({ ...from, text: document.savedText, isDraft: false });
        this.emitText(document);
      });
    });
  }

  private async read(ref: FileRef, mayBeUnreadable: boolean): Promise<DiskFile | undefined | 'unreadable'> {
    try {
      return await this.reader.read(ref);
    } catch (error) {
      if (mayBeUnreadable && error instanceof UnreadableFile) return 'unreadable';
      throw error;
    }
  }

  private async load(
    ref: FileRef,
    file: DiskFile | undefined | 'unreadable',
    fallback: string | undefined,
  ): Promise<Loaded> {
    const readable = file === 'unreadable' ? undefined : file;
    let draft = await this.drafts.read(ref);
    if (!draft) {
      const text = readable?.decoded || fallback === undefined ? toLf(textOf(ref.path, readable).text) : fallback;
      draft = { baseText: text, text, conflictBase: null };
    }
    const document = new Document(ref, draft, this.drafts);
    let wasDirty = document.isDirty;
    const emit = (): void => {
      wasDirty = document.isDirty;
      this.emitText(document);
    };
    document.changed.on(emit);
    document.stateChanged.on(({ isDirty }) => isDirty !== wasDirty && emit());
    const entry: Loaded = { document, holders: 0, unwatch: () => {} };
    this.loaded.set(keyOf(ref), entry);
    this.byDocument.set(document, entry);
    return entry;
  }

  private emitText({ ref: { projectId, path }, text, isDirty }: Document): void {
    this.textChanged.emit({ projectId, path, text, isDraft: isDirty });
  }
}
