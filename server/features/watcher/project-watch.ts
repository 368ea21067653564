import { existsSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AsyncSubscription, Event } from '@parcel/watcher';
import { Emitter, isInGitFolder } from '../../core/index.ts';
import { baseName, childOf, isUnder, parentOf } from '../../protocol/files/paths.ts';
import type { FileChange, FileChanges, WatchState } from '../../protocol/files/watcher.ts';
import { messageOf } from '../../protocol/result.ts';
import { folderIsGone, pathWithin } from '../project/index.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { isLimitReached, watchLimits, watchNatively } from './native-watch.ts';

/** Changes gather this long, so that a save's several steps arrive as one. */
const BATCH_MS = 25;
/** Past this many changes in a batch, looking again is cheaper than following them, and inotify may have dropped some. */
const MAX_BATCH = 2000;
/** A storm of changes gets this long to pass before watching starts over. */
const RESTART_MS = 300;
/** How often a folder that is missing or cannot be watched is looked at. */
const POLL_MS = 3000;
const MAX_NESTED_WATCHES = 64;

type Status = Omit<WatchState, 'projectId'>;

function describeRefusal(error: unknown): string {
  const remedy = isLimitReached(error)
    ? "The system's limit on watched folders is reached. Raise fs.inotify.max_user_watches and max_user_instances with sysctl."
    : `This folder cannot be watched: ${messageOf(error)}.`;
  return `${remedy} Meanwhile changes show after a few seconds.`;
}

/** Turns the system's events for one project into batches. */
export class ProjectWatch {
  readonly changed = new Emitter<FileChanges>();
  rules: IgnoreRules;
  /** The project's own watch under '', and those of folders that arrived since. */
  private readonly subscriptions = new Map<string, AsyncSubscription>();
  /** Whether each path that was touched is new. */
  private pending = new Map<string, boolean>();
  private gitChanged = false;
  private mustRestart = false;
  private timer: NodeJS.Timeout | undefined;
  private poll: NodeJS.Timeout | undefined;
  private queue = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly root: string,
    private readonly report: (status: Status) => void,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.rules = new IgnoreRules(root);
    report({ status: 'starting' });
    this.enqueue(() => this.start());
  }

  /** Adds a path to the next batch. */
  note(path: string, isNew: boolean): void {
    if (!this.mustRestart) this.pending.set(path, isNew || this.pending.get(path) === true);
    if (path === '' || baseName(path) === '.gitignore') this.rules = new IgnoreRules(this.root);
    if (this.pending.size > MAX_BATCH) this.mustRestart = true;
    this.schedule();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.queue;
    await this.release('');
    clearInterval(this.poll);
  }

  private enqueue(step: () => Promise<void>): void {
    this.queue = this.queue.then(() => (this.isClosed ? undefined : step())).catch(this.onFailure);
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => this.enqueue(() => this.flush()), this.mustRestart ? RESTART_MS : BATCH_MS);
  }

  private async start(): Promise<void> {
    clearInterval(this.poll);
    await this.release('');
    this.rules = new IgnoreRules(this.root);
    try {
      await this.subscribe('');
      this.report({ status: 'live' });
    } catch (error) {
      this.degrade(error);
    }
    this.changed.emit({ changes: [], rescan: true, git: true });
  }

  private degrade(error: unknown): void {
    const existed = existsSync(this.root);
    const limits = watchLimits();
    this.report(
      existed
        ? { status: 'limited', message: describeRefusal(error) }
        : { status: 'missing', message: folderIsGone(this.root) },
    );
    clearInterval(this.poll);
    this.poll = setInterval(() => {
      if (existsSync(this.root) !== existed || watchLimits() !== limits) this.enqueue(() => this.start());
      else if (existed) this.changed.emit({ changes: [], rescan: true, git: true });
    }, POLL_MS).unref();
  }

  private async subscribe(folder: string): Promise<void> {
    const listener = (error: Error | null, events: Event[]): void => this.receive(error, events);
    this.subscriptions.set(folder, await watchNatively(this.root, folder, this.rules, listener));
  }

  private async release(folder: string): Promise<void> {
    for (const [path, subscription] of this.subscriptions) {
      if (!isUnder(path, folder)) continue;
      this.subscriptions.delete(path);
      // The system has already dropped the watches of a folder that is gone.
      await subscription.unsubscribe().catch(() => {});
    }
  }

  private receive(error: Error | null, events: Event[]): void {
    if (this.isClosed) return;
    if (error) this.mustRestart = true;
    for (const event of error ? [] : events) {
      const path = pathWithin(this.root, event.path);
      if (path === undefined) continue;
      if (path === '') this.mustRestart ||= event.type === 'delete';
      else if (isUnder(path, '.git')) {
        this.gitChanged ||= !path.endsWith('.lock');
        this.mustRestart ||= path === '.git' && event.type === 'create';
      } else if (!this.mustRestart && !this.rules.ignoresFolder(parentOf(path)) && !isInGitFolder(path)) {
        this.note(path, event.type === 'create');
      }
    }
    this.schedule();
  }

  private async flush(): Promise<void> {
    const { pending, gitChanged: git } = this;
    const mustRestart = this.mustRestart || [...pending.keys()].some((path) => baseName(path) === '.gitignore');
    this.pending = new Map();
    this.gitChanged = this.mustRestart = false;
    this.timer = undefined;
    if (mustRestart) return this.start();
    const types = new Map<string, FileChange['type']>();
    const newFolders = new Set<string>();
    await Promise.all(
      [...pending].map(async ([path, isNew]) => {
        const stats = await lstat(join(this.root, path)).catch(() => undefined);
        types.set(path, !stats ? 'deleted' : isNew ? 'created' : 'changed');
        if (stats?.isDirectory() && !this.rules.ignoresFolder(path)) newFolders.add(path);
      }),
    );
    for (const path of [...this.subscriptions.keys()]) if (types.get(path) === 'deleted') await this.release(path);
    for (const folder of newFolders) {
      // Only on Linux can a folder that was swapped for another read as merely changed and go unwatched.
      const isNew = types.get(folder) === 'created' || process.platform === 'linux';
      if (isNew && !newFolders.has(parentOf(folder)) && !(await this.takeIn(folder, types))) return this.start();
    }
    const changes = [...types].map(([path, type]) => ({ path, type }));
    if (changes.length > 0 || git) this.changed.emit({ changes, rescan: false, git });
  }

  /**
   * The system reports a folder that was moved in, or filled at once, without its contents, and on Linux the
   * library leaves the folders in it unwatched. Resolves to false when there is too much to take in one by one.
   */
  private async takeIn(folder: string, types: Map<string, FileChange['type']>): Promise<boolean> {
    if (process.platform === 'linux') {
      await this.release(folder);
      if (this.subscriptions.size > MAX_NESTED_WATCHES) return false;
      try {
        await this.subscribe(folder);
      } catch {
        return !existsSync(join(this.root, folder));
      }
    }
    const folders = [folder];
    for (const each of folders) {
      for (const entry of await readdir(join(this.root, each), { withFileTypes: true }).catch(() => [])) {
        const path = childOf(each, entry.name);
        if (entry.name !== '.git') types.set(path, 'created');
        if (entry.isDirectory() && !this.rules.ignoresFolder(path)) folders.push(path);
      }
      if (types.size > MAX_BATCH) return false;
    }
    return true;
  }
}
