import { type FSWatcher, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Channel, Collection, type Dispose } from '../../../core/index.ts';
import { type GitFile, MAX_LISTED_FILES, type RepositoryState } from '../../../protocol/git/git.ts';
import { messageOf } from '../../../protocol/result.ts';
import type { Location } from '../../checkpoint/index.ts';
import type { Watcher } from '../../watcher/index.ts';
import { IgnoredFolders } from './ignored-folders.ts';
import type { Repositories } from './repositories.ts';
import { readStatus } from './status.ts';

interface Following {
  followers: number;
  isRunning: boolean;
  isStale: boolean;
  stopWatchingFiles: Dispose;
  gitWatchers: Map<string, FSWatcher>;
  ignoredFolders: IgnoredFolders;
}

/** Where git notes a new HEAD, index, branch, stash or remote state. They may lie outside the project. */
function foldersToWatch({ gitFolder, commonFolder }: Location, upstream: string | null): string[] {
  const shared = ['.', 'info', 'refs', 'refs/heads', 'logs/refs', 'reftable'];
  if (upstream) shared.push(`refs/remotes/${upstream}/..`);
  return [gitFolder, join(gitFolder, 'logs'), ...shared.map((folder) => join(commonFolder, folder))];
}

function indexTimeOf({ gitFolder }: Location): number {
  return statSync(join(gitFolder, 'index'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Keeps the status of each project that someone looks at up to date, from file events alone. */
export class LiveStatus {
  private readonly options = { onSubscribe: (projectId: string | undefined) => this.follow(projectId) };
  readonly states = new Collection<RepositoryState>({ ...this.options, scopeOf: ({ projectId }) => projectId });
  readonly files = new Collection<GitFile & { projectId: string }>({
    ...this.options,
    scopeOf: ({ projectId }) => projectId,
  });
  /** Fires after each new look: a diff, a log or a list of branches may differ even where the status does not. */
  readonly refreshes = new Channel<null>({ ...this.options, backlog: 50 });
  private readonly followed = new Map<string, Following>();

  constructor(
    private readonly repositories: Repositories,
    private readonly watcher: Watcher,
  ) {
    repositories.changed.on((projectId) => void this.refresh(projectId));
  }

  async refresh(projectId: string): Promise<void> {
    const following = this.followed.get(projectId);
    if (!following) return;
    following.isStale = true;
    if (following.isRunning) return;
    following.isRunning = true;
    while (following.isStale && following.followers > 0) {
      following.isStale = false;
      const startedAt = performance.now();
      await this.look(projectId, following);
      // While files keep changing, git gets at most half of one core.
      if (following.isStale) await delay(Math.min(2000, performance.now() - startedAt));
    }
    following.isRunning = false;
  }

  private follow(projectId: string | undefined): Dispose {
    if (projectId === undefined) return () => {};
    const following = this.followed.get(projectId) ?? {
      followers: 0,
      isRunning: false,
      isStale: false,
      stopWatchingFiles: this.watcher.watch(projectId, ({ rescan }) => {
        if (rescan) this.followed.get(projectId)?.ignoredFolders.forget();
        return this.refresh(projectId);
      }),
      ignoredFolders: new IgnoredFolders(this.watcher, projectId),
      gitWatchers: new Map(),
    };
    this.followed.set(projectId, following);
    if (following.followers++ === 0) void this.refresh(projectId);
    return () => {
      if (--following.followers > 0) return;
      this.followed.delete(projectId);
      following.stopWatchingFiles();
      following.ignoredFolders.close();
      this.watchGit(projectId, following, []);
      this.states.delete(projectId);
      this.files.replace(new Map(), projectId);
    };
  }

  private async look(projectId: string, following: Following): Promise<void> {
    let state: RepositoryState = { projectId, state: 'none' };
    let listed: GitFile[] = [];
    let folders: string[] | undefined = [];
    try {
      const repository = await this.repositories.find(projectId);
      if (repository) {
        await following.ignoredFolders.watch(repository, indexTimeOf(repository));
        const { files, ...head } = await readStatus(repository);
        const indexWrittenAt = indexTimeOf(repository);
        state = { projectId, state: 'ready', ...head, changedFiles: files.length, indexWrittenAt };
        listed = files.slice(0, MAX_LISTED_FILES);
        folders = foldersToWatch(repository, head.upstream);
      }
    } catch (error) {
      state = { projectId, state: 'failed', error: messageOf(error) };
      folders = undefined;
    }
    if (following.followers === 0) return;
    if (folders) this.watchGit(projectId, following, folders);
    this.files.replace(new Map(listed.map((file) => [`${projectId}/${file.path}`, { ...file, projectId }])), projectId);
    this.states.set(projectId, state);
    this.refreshes.emit(null, projectId);
  }

  private watchGit(projectId: string, following: Following, folders: string[]): void {
    const { gitWatchers } = following;
    const drop = (folder: string): void => {
      gitWatchers.get(folder)?.close();
      gitWatchers.delete(folder);
    };
    for (const folder of gitWatchers.keys()) if (!folders.includes(folder)) drop(folder);
    for (const folder of folders) {
      if (gitWatchers.has(folder)) continue;
      try {
        const watcher = watch(folder, { persistent: false }, (_, name) => {
          if (!name?.endsWith('.lock')) void this.refresh(projectId);
        });
        gitWatchers.set(
          folder,
          watcher.on('error', () => drop(folder)),
        );
        // Something may have changed there between the look and now.
        following.isStale = true;
      } catch {
        // Git makes some of these folders only when it first needs them. The next look tries again.
      }
    }
  }
}
