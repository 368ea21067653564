import { isSecretPath } from '../../core/index.ts';
import { renderPatch } from '../checkpoint/index.ts';
import { readChanges } from './operations/changes.ts';
import { readLog } from './operations/history.ts';
import { clone } from './operations/remotes.ts';
import type { Actor, Repositories } from './repository/repositories.ts';
import { readStatus, summarise } from './repository/status.ts';
import type { Snapshots } from './worktrees/snapshots.ts';
import type { Worktrees } from './worktrees/worktrees.ts';

/** What other features use of git. */
export class GitService {
  constructor(
    private readonly repositories: Repositories,
    readonly worktrees: Worktrees,
    readonly snapshots: Snapshots,
  ) {}

  /** One line, such as "On main, 3 changed files". Undefined where git has nothing to say. */
  async summary(projectId: string, signal?: AbortSignal): Promise<string | undefined> {
    const repository = await this.repositories.find(projectId, signal).catch(() => undefined);
    return repository && readStatus(repository).then(summarise, () => undefined);
  }

  /** The staged diff or, with nothing staged, the unstaged one. Secret files are only named. Empty with no changes. */
  async stagedDiff(projectId: string, signal?: AbortSignal): Promise<string> {
    const repository = await this.repositories.read(projectId, signal);
    for (const staged of [true, false]) {
      const patch = await readChanges(repository, { staged }, (path) => !isSecretPath(path));
      if (patch.files.length > 0) return renderPatch(patch);
    }
    return '';
  }

  async recentSubjects(projectId: string, limit = 10): Promise<string[]> {
    return (await readLog(await this.repositories.read(projectId), { limit })).map(({ subject }) => subject);
  }

  /** Clones into a new or empty folder, given in full, with progress and credential prompts. */
  clone(url: string, folder: string, actor: Actor): Promise<void> {
    return clone(this.repositories, url, folder, actor);
  }
}
