import type { Dirent, Stats } from 'node:fs';
import { lstat, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { Channel, type Dispose } from '../../core/index.ts';
import { compareEntries, type FileEntry, type TreeUpdate } from '../../protocol/files/files.ts';
import { baseName, childOf } from '../../protocol/files/paths.ts';
import type { FileChanges } from '../../protocol/files/watcher.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Projects } from '../project/index.ts';
import type { IgnoreRules, Watcher } from '../watcher/index.ts';
import { explained } from './disk.ts';
import { SLICE, sortInTurns } from './sort-in-turns.ts';

const NEVER_LISTED = new Set(['.git', '.DS_Store']);

/** The contents of folders, and changes to them for the trees that are open. */
export class Listing {
  /** Scoped by project. */
  readonly updates = new Channel<TreeUpdate>({ onSubscribe: (projectId) => this.follow(projectId ?? ''), backlog: 20 });
  /** Carries nothing: following `<projectId>/<folder>` has that ignored folder's changes included in `updates`. */
  readonly openFolders = new Channel<never>({
    onSubscribe: async (scope = '') => {
      const [projectId = '', ...folder] = scope.split('/');
      return this.watcher.alsoWatch(projectId, (await this.projects.resolve(projectId, folder.join('/') || '.')).path);
    },
  });
  private readonly followed = new Map<string, { followers: number; stop: Dispose }>();

  constructor(
    private readonly projects: Projects,
    private readonly watcher: Watcher,
  ) {}

  /** Level by level, so that the limit cuts off the deepest entries. Ignored folders and links are not entered. */
  async list(
    projectId: string,
    path: string,
    { depth, limit }: { depth: number; limit: number },
  ): Promise<{ entries: FileEntry[]; truncated: boolean }> {
    const start = await this.projects.resolve(projectId, path);
    const lists = new Map([[start.path, await explained(path, this.read(projectId, start.path))]]);
    let level = lists.get(start.path) ?? [];
    let count = level.length;
    for (let reached = 1; reached < depth && count <= limit; reached++) {
      const next: FileEntry[][] = [];
      for (const folder of level.filter(({ kind, ignored, link }) => kind === 'folder' && !ignored && !link)) {
        if (count > limit) break;
        const entries = await this.read(projectId, folder.path).catch(() => []);
        lists.set(folder.path, entries);
        next.push(entries);
        count += entries.length;
      }
      level = next.flat();
    }
    const kept = count > limit ? new Set([...lists.values()].flat().slice(0, limit)) : undefined;
    const inOrder = (folder: string): FileEntry[] =>
      (lists.get(folder) ?? [])
        .filter((entry) => kept?.has(entry) ?? true)
        .flatMap((entry) => (lists.has(entry.path) ? [entry, ...inOrder(entry.path)] : entry));
    return { entries: inOrder(start.path), truncated: count > limit };
  }

  private async read(projectId: string, folder: string): Promise<FileEntry[]> {
    const root = this.projects.get(projectId).path;
    if (this.projects.isOwnData(root, join(root, folder))) return [];
    const rules = this.watcher.ignoreRules(projectId);
    const entries: FileEntry[] = [];
    for (const each of await readdir(join(root, folder), { withFileTypes: true })) {
      if (NEVER_LISTED.has(each.name)) continue;
      const path = childOf(folder, each.name);
      entries.push(
        each.isSymbolicLink() ? await this.describeLink(projectId, path, rules) : describe(path, each, rules),
      );
      if (entries.length % SLICE === 0) await breathe();
    }
    return sortInTurns(entries, compareEntries);
  }

  private async describeLink(projectId: string, path: string, rules: IgnoreRules): Promise<FileEntry> {
    try {
      const target = await this.projects.resolve(projectId, path);
      return { ...describe(path, await stat(target.absolute), rules), link: 'inside' };
    } catch (error) {
      const isOutside = error instanceof ToolError && error.code === 'PERMISSION_DENIED';
      return { path, kind: 'file', link: isOutside ? 'outside' : 'broken' };
    }
  }

  private follow(projectId: string): Dispose {
    let queue = Promise.resolve();
    const shared = this.followed.get(projectId) ?? {
      followers: 0,
      stop: this.watcher.watch(projectId, (batch) => {
        queue = queue.catch(() => {}).then(() => this.publish(projectId, batch));
        return queue;
      }),
    };
    this.followed.set(projectId, shared);
    shared.followers++;
    return () => {
      if (--shared.followers > 0) return;
      shared.stop();
      this.followed.delete(projectId);
      // A tree that reconnects resumes after this, and so learns that it may have missed changes.
      this.updates.emit({ set: [], removed: [], rescan: true }, projectId);
    };
  }

  private async publish(projectId: string, { changes, rescan }: FileChanges): Promise<void> {
    const root = this.projects.get(projectId).path;
    const rules = this.watcher.ignoreRules(projectId);
    const update: TreeUpdate = { set: [], removed: [], rescan };
    const listed = changes.filter(({ path }) => !NEVER_LISTED.has(baseName(path)));
    await Promise.all(
      listed.map(async ({ path, type }) => {
        const stats = type === 'deleted' ? undefined : await lstat(join(root, path)).catch(() => undefined);
        if (!stats) update.removed.push(path);
        else if (stats.isSymbolicLink()) update.set.push(await this.describeLink(projectId, path, rules));
        else update.set.push(describe(path, stats, rules));
      }),
    );
    if (rescan || listed.length > 0) this.updates.emit(update, projectId);
  }
}

function describe(path: string, facts: Dirent | Stats, rules: IgnoreRules): FileEntry {
  const kind = facts.isDirectory() ? 'folder' : 'file';
  const ignored = kind === 'folder' ? rules.ignoresFolder(path) : rules.ignoresFile(path);
  return ignored ? { path, kind, ignored } : { path, kind };
}
