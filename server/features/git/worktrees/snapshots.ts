import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Core } from '../../../core/index.ts';
import type { Patch } from '../../../protocol/files/versions.ts';
import { ToolError } from '../../../protocol/result.ts';
import { failureOfGit, type Git, nulEnded } from '../../checkpoint/index.ts';
import { pathWithin } from '../../project/index.ts';
import { outputOf } from '../operations/commits.ts';
import { unmergedPaths } from '../operations/merges.ts';
import { type Actor, isOwnData, type OpenRepository, type Repositories } from '../repository/repositories.ts';
import { findCommit } from '../repository/revisions.ts';
import { operationIn } from '../repository/status.ts';
import { patchSince } from './patch.ts';

/** A snapshot needs no identity of the user's, and never waits for their signing key. */
const AS_BERTH = {
  GIT_AUTHOR_NAME: 'Berth',
  GIT_AUTHOR_EMAIL: 'berth@localhost',
  GIT_COMMITTER_NAME: 'Berth',
  GIT_COMMITTER_EMAIL: 'berth@localhost',
};

/** The latest of these merged commits whose changes are still in the index, which they are not after an undo. */
async function lastStanding(git: Git, first: string, merged: string[]): Promise<string | undefined> {
  for (const commit of merged.toReversed()) {
    const { stdout: input } = await git.attempt(['diff-tree', '--patch', '--binary', first, commit]);
    const checking = ['apply', '--cached', '--reverse', '--check', '--whitespace=nowarn'];
    if ((await git.attempt(checking, { input })).exitCode === 0) return commit;
  }
  return undefined;
}

/** Commits of a working tree as it is on disk, made through a scratch index so that what is staged stays so. */
export class Snapshots {
  constructor(
    private readonly core: Core,
    private readonly repositories: Repositories,
  ) {}

  /** HEAD itself when nothing is uncommitted. Ignored files are left out. */
  take(projectId: string, message: string, actor: Actor): Promise<string> {
    return this.withSnapshot(projectId, message, actor, async (commit) => commit);
  }

  /** Commits all uncommitted work to the current branch. */
  keep(projectId: string, message: string, actor: Actor): Promise<string> {
    return this.withSnapshot(projectId, message, actor, async (commit, _scratch, { user }) => {
      await user.run(['reset', '--quiet', commit, '--']);
      return commit;
    });
  }

  /** Deletes a branch only if it is still at that commit. */
  async dropBranch(projectId: string, branch: string, commit: string, actor: Actor): Promise<void> {
    await this.repositories.transfer(projectId, actor, ({ git }) =>
      git.ask(['update-ref', '-d', `refs/heads/${branch}`, commit]),
    );
  }

  async changesSince(projectId: string, base: string, signal?: AbortSignal): Promise<Patch> {
    return patchSince(await this.repositories.read(projectId, signal), base, this.core.paths.folder('git'), () => true);
  }

  /** Ignored folders of that name, relative to the top of the working tree, and that top. */
  async ignoredFolders(projectId: string, name: string): Promise<{ root: string; folders: string[] }> {
    const { git, root } = await this.repositories.read(projectId);
    const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    const entries = await git.with({ cwd: root }).fields(listing);
    return { root, folders: entries.filter((entry) => `/${entry}`.endsWith(`/${name}/`)) };
  }

  /**
   * Merges what changed from `base` to `commit` into the files on disk, beside any uncommitted work, and commits
   * nothing. After `earlier` merges, it brings only what has changed since. Resolves to the conflicts, which enter
   * the real index as those of a stash do.
   */
  apply(
    projectId: string,
    { base: first, commit, label, earlier }: { base: string; commit: string; label: string; earlier: string[] },
    actor: Actor,
  ): Promise<string[]> {
    return this.withSnapshot(projectId, 'Before a merge', actor, async (ours, scratch, repository) => {
      const base = (await lastStanding(scratch, first, earlier)) ?? first;
      const added = async (from: string): Promise<string[]> =>
        scratch.fields(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', from, commit]);
      const isNew = new Set(await added(base));
      const inTheWay = (await added(ours)).filter((path) => isNew.has(path) && existsSync(join(repository.root, path)));
      if (inTheWay.length > 0) {
        const listed = inTheWay.slice(0, 10).join(', ');
        throw new ToolError(
          'CONFLICT',
          `The merge would overwrite ${listed}, which git does not track. Move that first.`,
        );
      }
      // Stopped halfway, a merge would leave some of its files written.
      const merging = scratch.with({
        signal: undefined,
        env: { [`GITHEAD_${ours}`]: 'yours', [`GITHEAD_${commit}`]: label },
      });
      const result = await merging.attempt(['merge-recursive', base, '--', ours, commit]);
      const stages = await merging.fields(['ls-files', '--unmerged', '-z']);
      if (result.exitCode !== 0 && stages.length === 0) throw failureOfGit('merge', outputOf(result));
      const cleared = stages.map((stage) => `0 ${'0'.repeat(commit.length)}${stage.slice(stage.indexOf('\t'))}`);
      const options = { cwd: repository.root, signal: undefined, input: nulEnded([...cleared, ...stages]) };
      if (stages.length > 0) await repository.user.run(['update-index', '-z', '--index-info'], options);
      return unmergedPaths(repository);
    });
  }

  private withSnapshot<Value>(
    projectId: string,
    message: string,
    actor: Actor,
    use: (commit: string, scratch: Git, repository: OpenRepository) => Promise<Value>,
  ): Promise<Value> {
    return this.repositories.change(projectId, actor, async (repository) => {
      const { git, user, root, gitFolder, path } = repository;
      const operation = operationIn(gitFolder);
      if (operation)
        throw new ToolError('CONFLICT', `A ${operation} is under way in ${path}. Finish or abort it first.`);
      const [conflict] = await unmergedPaths(repository);
      if (conflict) throw new ToolError('CONFLICT', `${conflict} has a conflict, in ${path}. Resolve it first.`);
      const folder = await mkdtemp(join(this.core.paths.folder('git'), 'snapshot-'));
      try {
        const [index, copy] = [join(gitFolder, 'index'), join(folder, 'index')];
        if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
        const scratch = user.with({ cwd: root, env: { GIT_INDEX_FILE: copy } });
        await this.addEverything(scratch, root);
        const [tree, head] = await Promise.all([scratch.text(['write-tree']), findCommit(git, 'HEAD')]);
        const isClean = head !== undefined && tree === (await git.text(['rev-parse', `${head}^{tree}`]));
        const committing = ['commit-tree', '--no-gpg-sign', ...(head ? ['-p', head] : []), tree];
        const commit = isClean ? head : await scratch.text(committing, { input: message, env: AS_BERTH });
        return await use(commit, scratch, repository);
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    });
  }

  /** All but nested repositories, and Berth's own data where that lies in the working tree. */
  private async addEverything(scratch: Git, root: string): Promise<void> {
    const ownData = pathWithin(root, this.core.paths.home);
    await scratch.run(['add', '--update']);
    const untracked = await scratch.fields(['ls-files', '-z', '--others', '--exclude-standard']);
    const paths = untracked.filter((path) => !path.endsWith('/') && !isOwnData({ ownData }, path));
    await scratch.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: nulEnded(paths) });
  }
}
