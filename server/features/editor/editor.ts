import { join } from 'node:path';
import { type Core, type Dispose, Emitter, type Prisma } from '../../core/index.ts';
import { type Caller, isDelegate } from '../../protocol/caller.ts';
import type { ActiveFile, Encoding, LineEnding } from '../../protocol/files/editor.ts';
import type { Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import type { Watcher } from '../watcher/index.ts';
import { type DelegateWriteHook, SeenVersions } from './delegates.ts';
import { Locks } from './disk/locks.ts';
import { type Change, type FileWrite, lfTextOf } from './disk/plan.ts';
import { type FileRef, Reader, textOf } from './disk/reader.ts';
import { pathAfterMove, rowsUnder } from './disk/rows.ts';
import { type WriteOptions, Writer, type Written } from './disk/writer.ts';
import { save } from './documents/actions.ts';
import { Documents, type TextChange } from './documents/documents.ts';
import { DraftStore } from './documents/draft-store.ts';
import { Reviews } from './documents/reviews.ts';
import { History } from './history/history.ts';
import { reverting } from './history/revert.ts';
import { Tabs } from './tabs.ts';
import { decode } from './text/encoding.ts';
import { lineEndingOf, toLf } from './text/line-endings.ts';

export interface TextFile {
  path: string;
  /** Without a byte order mark, and with the file's own line endings. */
  text: string;
  version: string;
  encoding: Encoding;
  eol: LineEnding | 'mixed';
}

/** The text of a project's files: on disk, unsaved, and as it was. */
export class Editor {
  readonly reader: Reader;
  readonly writer: Writer;
  readonly drafts: DraftStore;
  readonly documents: Documents;
  readonly reviews: Reviews;
  readonly history: History;
  readonly seen: SeenVersions;
  readonly tabs: Tabs;
  readonly textChanged: Emitter<TextChange>;
  /** A text file was written through Berth. Both texts have LF endings, and null stands for no file. */
  readonly written = new Emitter<{
    projectId: string;
    path: string;
    caller: Caller;
    before: string | null;
    after: string | null;
  }>();
  readonly delegateWriteHooks = new Set<DelegateWriteHook>();

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly watcher: Watcher,
    spaces: Spaces,
  ) {
    const locks = new Locks();
    this.reader = new Reader(core.db);
    this.drafts = new DraftStore(core.db);
    this.reviews = new Reviews(core.db);
    this.history = new History(core);
    this.seen = new SeenVersions(core.db);
    this.tabs = new Tabs(spaces);
    this.documents = new Documents(locks, this.reader, this.drafts, this.reviews, watcher);
    this.writer = new Writer(projects, locks, this.reader, this.history, (change, caller) =>
      this.followWrite(change, caller),
    );
    this.textChanged = this.documents.textChanged;
  }

  /** A file as it is on disk. Given a delegate, it notes the version as the base of that one's next write. */
  async read(projectId: string, path: string, caller?: Caller): Promise<TextFile> {
    const ref = await this.writer.locate(projectId, path);
    const file = await this.reader.read(ref);
    if (caller) await this.seen.set(caller, ref.path, file?.version ?? null);
    const read = textOf(ref.path, file);
    return { path: ref.path, ...read, eol: lineEndingOf(read.text) };
  }

  /** Unsaved text can be read and changed while the project's folder is gone. */
  async locateDraft(projectId: string, path: string): Promise<FileRef> {
    return { projectId, ...(await this.projects.resolve(projectId, path, { mayBeGone: true })) };
  }

  /** The text that the user sees, with LF endings: the draft if there is one. */
  async currentText(projectId: string, path: string): Promise<string> {
    const ref = await this.writer.locate(projectId, path);
    if (this.drafts.has(ref)) return this.documents.access(ref, ({ text }) => text);
    return toLf(textOf(ref.path, await this.reader.read(ref)).text);
  }

  /** Text from bytes that are not a project's file, such as a git object. Undefined for binary data. */
  async decode(bytes: Buffer): Promise<string | undefined> {
    return (await decode(bytes))?.text;
  }

  /**
   * Changes all of the files or none, as one step of the history. Unsaved text is merged with the result. Where a write
   * is `basedOn` unsaved text, that is saved first as a step of its own, so that an undo leads back to it.
   */
  async write(projectId: string, writes: readonly FileWrite[], options: WriteOptions): Promise<Written> {
    if (writes.every(({ basedOn }) => basedOn === undefined)) return this.writer.write(projectId, writes, options);
    // Nothing is saved for the sake of writes that cannot be made.
    await this.writer.preview(projectId, writes);
    const based: FileWrite[] = [];
    for (const write of writes) {
      if (write.basedOn === undefined) based.push(write);
      else {
        const ref = await this.writer.locate(projectId, write.path);
        const { version } = await save(this, ref, options.caller, { exactly: write.basedOn });
        based.push({ ...write, baseVersion: version });
      }
    }
    return this.writer.write(projectId, based, options);
  }

  async undo(groupId: string, caller: Caller): Promise<Written> {
    const entries = await this.history.group(groupId);
    const [{ projectId, label }] = entries;
    const writes: FileWrite[] = [];
    for (const entry of entries) {
      const now = await this.reader.read(await this.writer.locate(projectId, entry.path));
      writes.push(await reverting(this.history, this.reader, entry, now));
    }
    return this.write(projectId, writes, {
      caller,
      label: label.startsWith('Undo: ') ? label.replace('Undo', 'Redo') : `Undo: ${label.replace('Redo: ', '')}`,
    });
  }

  draftPaths(projectId: string): string[] {
    return this.drafts.all.values(projectId).map(({ path }) => path);
  }

  /** Changes a file's unsaved text, as typing does. */
  async setDraft(projectId: string, path: string, text: string): Promise<void> {
    await this.documents.access(await this.locateDraft(projectId, path), (document) => document.setText(toLf(text)));
  }

  onDelegateWrite(hook: DelegateWriteHook): Dispose {
    this.delegateWriteHooks.add(hook);
    return () => this.delegateWriteHooks.delete(hook);
  }

  activeFile(projectId: string): ActiveFile | undefined {
    return this.tabs.activeFile(projectId);
  }

  /** Makes drafts, history and tabs follow a file or folder that has been moved on disk. */
  async moved(projectId: string, from: string, to: string): Promise<void> {
    const root = this.projects.get(projectId).path;
    for (const path of this.documents.paths(projectId)) {
      const target = pathAfterMove(path, from, to);
      if (target === undefined) continue;
      const source = { projectId, path, absolute: join(root, path) };
      await this.documents.move(source, await this.writer.locate(projectId, target));
    }
    const { db } = this.core;
    const rest = [...from].length + 1;
    const rename = (table: string): Prisma.PrismaPromise<number> =>
      db.$executeRawUnsafe(
        `UPDATE OR REPLACE ${table} SET path = ? || substr(path, ?) WHERE projectId = ? AND (path = ? OR (path > ? AND path < ?))`,
        ...[to, rest, projectId, from, `${from}/`, `${from}0`],
      );
    await db.$transaction(['HistoryEntry', 'EditReview', 'FileEncoding'].map(rename));
    await this.tabs.follow(projectId, from, to);
  }

  /** Closes the tabs of a file or folder that has been deleted. Those with unsaved text stay, and so does the history. */
  async deleted(projectId: string, path: string): Promise<void> {
    await this.core.db.editReview.deleteMany({ where: rowsUnder(projectId, path) });
    await this.tabs.closeUnder(projectId, path, this.draftPaths(projectId));
  }

  private async followWrite({ ref, write, before, after }: Change, caller: Caller): Promise<void> {
    const { projectId, path } = ref;
    const [oldText, newText] = [lfTextOf(before), lfTextOf(after)];
    this.watcher.announce(projectId, path);
    if (isDelegate(caller)) {
      // An edit to a file that changed unseen leaves the delegate's picture of the rest as stale as it was.
      const seen = await this.seen.get(caller, path);
      const isInformed = typeof write.text !== 'function' || seen === undefined || seen === before?.version;
      if (isInformed) await this.seen.set(caller, path, after?.version ?? null);
      if (typeof newText !== 'string' || oldText === undefined) await this.reviews.write(ref, null);
      else await this.reviews.add(ref, { callerName: caller.name, before: oldText ?? '', after: newText });
    }
    if (this.documents.knows(ref)) await this.documents.accessLocked(ref, () => {}, { basedOn: write.basedOn });
    if (oldText !== undefined && newText !== undefined && before?.version !== after?.version) {
      this.written.emit({ projectId, path, caller, before: oldText, after: newText });
    }
  }
}
