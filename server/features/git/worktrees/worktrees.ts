import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Mutex } from 'async-mutex';
import * as z from 'zod';
import type { Core, Setting } from '../../../core/index.ts';
import type { Patch } from '../../../protocol/files/versions.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../../editor/index.ts';
import type { Processes } from '../../process/index.ts';
import { type Project, type Projects, pathWithin } from '../../project/index.ts';
import type { Spaces } from '../../spaces/index.ts';
import { listBranches, remoteBranchFor } from '../operations/branches.ts';
import { commit } from '../operations/commits.ts';
import { type Merged, merge } from '../operations/merges.ts';
import { stageAll } from '../operations/staging.ts';
import type { Actor, Repositories } from '../repository/repositories.ts';
import { checkBranchName, commitOf, findCommit } from '../repository/revisions.ts';
import { readStatus } from '../repository/status.ts';
import { copyIgnored } from './ignored-files.ts';
import { describeLosses, findLosses, type Losses, NO_LOSSES } from './losses.ts';
import { patchSince } from './patch.ts';
import { choosePort, isFree } from './ports.ts';

export const Worktree = z.object({
  /** The top of its working tree. */
  root: z.string(),
  /** The project's folder in it. */
  path: z.string(),
  branch: z.string().nullable(),
  commit: z.string(),
  isMain: z.boolean(),
  isCurrent: z.boolean(),
  /** Null until it is opened. */
  projectId: z.string().nullable(),
  /** Null unless Berth made it. */
  port: z.number().nullable(),
});
export type Worktree = z.infer<typeof Worktree>;

export interface WorktreeServices {
  projects: Projects;
  editor: Editor;
  spaces: Spaces;
  processes: Processes;
}

export interface WorktreeRequest {
  branch: string;
  /** Where a new branch starts. The default is HEAD. */
  from?: string | undefined;
  /** Globs of ignored files. The default is the `git.worktreeFiles` setting. */
  copy?: string[] | undefined;
}

/** Further working trees of a project's repository. Each is a project with its own space and port. */
export class Worktrees {
  private readonly filesToCopy: Setting<string[]>;
  private readonly creating = new Mutex();
  /** By a worktree's root, the project that it was made from. */
  private readonly parents = new Map<string, string>();

  constructor(
    private readonly core: Core,
    private readonly repositories: Repositories,
    private readonly services: WorktreeServices,
  ) {
    this.filesToCopy = core.settings.define('git.worktreeFiles', {
      title: 'Files for new worktrees',
      description: "Ignored files to copy into a new worktree, as globs from the project's folder.",
      schema: z.array(z.string().min(1)).max(100),
      default: ['.env', '.env.*'],
    });
    services.processes.addEnvironment(async (projectId): Promise<Record<string, string>> => {
      const row = (await core.db.worktree.findMany()).find(({ root }) =>
        this.projectsIn(root).some((each) => each.projectId === projectId),
      );
      return row ? { PORT: String(row.port) } : {};
    });
  }

  async load(): Promise<void> {
    for (const { root, parentProjectId } of await this.core.db.worktree.findMany())
      this.parents.set(root, parentProjectId);
  }

  /** A project, and those that it is a worktree of. */
  lineageOf(projectId: string): Set<string> {
    const lineage = new Set([projectId]);
    for (const each of lineage) {
      const path = this.services.projects.all.get(each)?.path;
      for (const [root, parent] of this.parents) if (path && pathWithin(root, path) !== undefined) lineage.add(parent);
    }
    return lineage;
  }

  async list(projectId: string): Promise<Worktree[]> {
    const { git, prefix, root: ownRoot } = await this.repositories.read(projectId);
    const [text, rows] = await Promise.all([
      git.text(['worktree', 'list', '--porcelain']),
      this.core.db.worktree.findMany(),
    ]);
    return text.split('\n\n').flatMap((entry, at): Worktree[] => {
      const field = (name: string): string | undefined => new RegExp(`^${name} (.*)$`, 'm').exec(entry)?.[1];
      const [root, commit] = [field('worktree'), field('HEAD')];
      if (!root || !commit) return [];
      const path = join(root, prefix.replace(/\/$/, ''));
      return [
        {
          root,
          path,
          commit,
          branch: field('branch')?.replace('refs/heads/', '') ?? null,
          isMain: at === 0,
          isCurrent: root === ownRoot,
          projectId: this.services.projects.all.values().find((project) => project.path === path)?.projectId ?? null,
          port: rows.find((row) => row.root === root)?.port ?? null,
        },
      ];
    });
  }

  /** The worktree's port, while its server is stopped. If another program has taken that, it gets a new one. */
  freePort(projectId: string): Promise<number | undefined> {
    return this.creating.runExclusive(async () => {
      const { worktree } = this.core.db;
      const rows = await worktree.findMany();
      const own = rows.find((row) => row.projectId === projectId);
      if (!own || (await isFree(own.port))) return own?.port;
      const port = await choosePort(rows.map((row) => row.port));
      await worktree.updateMany({ where: { projectId }, data: { port } });
      return port;
    });
  }

  /** Checks out a new or an existing branch in a folder of its own. */
  create(
    parentProjectId: string,
    { branch, from, copy = this.filesToCopy.get() }: WorktreeRequest,
    actor: Actor,
  ): Promise<{ projectId: string; spaceId: string; path: string; port: number; copied: string[] }> {
    const { projects, spaces } = this.services;
    return this.repositories.transfer(parentProjectId, actor, (repository) =>
      this.creating.runExclusive(async () => {
        const { git, loud, prefix, root: parentRoot } = repository;
        await checkBranchName(git, branch);
        const exists = (await findCommit(git, `refs/heads/${branch}`)) !== undefined;
        if (exists && from !== undefined)
          throw new ToolError('CONFLICT', `The branch ${branch} already exists. Choose another name.`);
        const baseCommit = await commitOf(git, from ?? 'HEAD');
        const root = this.newFolder(`${basename(parentRoot)}-${branch}`);
        const remote = !exists && from === undefined && remoteBranchFor(await listBranches(repository), branch);
        const making = remote
          ? ['--track', '-b', branch, root, `refs/remotes/${remote.name}`]
          : ['-b', branch, root, baseCommit];
        await loud.run(['worktree', 'add', ...(exists ? [root, branch] : making)]);
        this.parents.set(root, parentProjectId);
        const copied = await copyIgnored(git, copy, parentRoot, root);
        await mkdir(join(root, prefix), { recursive: true });
        const { projectId, path } = await projects.open(join(root, prefix));
        const { worktree } = this.core.db;
        await worktree.deleteMany({ where: { OR: [{ projectId }, { root }] } });
        const port = await choosePort((await worktree.findMany()).map((row) => row.port));
        await worktree.create({
          data: {
            projectId,
            parentProjectId,
            root,
            branch,
            baseCommit,
            port,
            copied: JSON.stringify(copied),
            createdAt: new Date(),
          },
        });
        const { spaceId } = await spaces.forProject(projectId, branch);
        return { projectId, spaceId, path, port, copied: Object.keys(copied) };
      }),
    );
  }

  /** All that a worktree has changed since it forked from the project: committed or not, untracked files too. */
  async diff(
    projectId: string,
    name: string,
    mayRead: (path: string) => boolean,
    signal?: AbortSignal,
  ): Promise<Patch & { base: string }> {
    const { path, commit } = await this.find(projectId, name);
    const [parent, tree] = await Promise.all([
      this.repositories.read(projectId),
      this.repositories.findAt(path, signal),
    ]);
    if (!tree) throw new ToolError('NOT_FOUND', `${path} is no longer a worktree.`);
    const base = await parent.git.text(['merge-base', 'HEAD', commit]);
    return { base, ...(await patchSince(tree, base, this.core.paths.folder('git'), mayRead)) };
  }

  /** Merges a worktree into the project's branch. Its uncommitted work is first committed with `message`. */
  async mergeBack(projectId: string, name: string, message: string | undefined, actor: Actor): Promise<Merged> {
    const worktree = await this.find(projectId, name);
    const { projectId: sourceId } = await this.services.projects.open(worktree.path);
    const unsaved = this.unsavedIn(worktree.root).join(', ');
    if (unsaved)
      throw new ToolError(
        'CONFLICT',
        `The merge would leave out unsaved text in ${unsaved}. Open the worktree, and save or revert it.`,
      );
    const head = await this.repositories.change(sourceId, actor, async (source) => {
      const paths = (await readStatus(source)).files.map(({ path }) => path);
      if (paths.length === 0) return commitOf(source.git, 'HEAD');
      if (!message) {
        const listed = describeLosses({ ...NO_LOSSES, uncommitted: paths });
        throw new ToolError(
          'CONFLICT',
          `The worktree has uncommitted work. Commit it, or give a message to commit it with.\n${listed}`,
        );
      }
      await stageAll(source);
      return (await commit(source, { message })).commit;
    });
    return this.repositories.change(projectId, actor, (target) => merge(target, worktree.branch ?? head));
  }

  async losses(projectId: string, name: string): Promise<Losses> {
    const { root } = await this.find(projectId, name);
    const tree = existsSync(root) ? await this.repositories.findAt(root) : undefined;
    if (!tree) return NO_LOSSES;
    const row = await this.core.db.worktree.findFirst({ where: { root } });
    return findLosses(tree, JSON.parse(row?.copied ?? '{}'), this.unsavedIn(root));
  }

  /** Removes a worktree with its space. Whatever would be lost must first be confirmed, by the token from `losses`. */
  async remove(
    projectId: string,
    name: string,
    confirmation: string | undefined,
    actor: Actor,
  ): Promise<{ keptBranch: string | null }> {
    const { root, branch, isMain } = await this.find(projectId, name);
    if (isMain)
      throw new ToolError('VALIDATION_ERROR', "That is the repository's main working tree, which cannot be removed.");
    const losses = await this.losses(projectId, root);
    if (losses.confirmation !== null && losses.confirmation !== confirmation) {
      const remedy = `To remove it all the same, pass the confirmation ${losses.confirmation}.`;
      throw new ToolError('CONFLICT', `Removing the worktree would lose this:\n${describeLosses(losses)}\n${remedy}`);
    }
    const { processes } = this.services;
    const within = this.projectsIn(root);
    const row = await this.core.db.worktree.findFirst({ where: { root } });
    const keptBranch = await this.repositories.transfer(projectId, actor, async ({ user }) => {
      await Promise.all(within.map((project) => processes.stopAll(project.projectId)));
      await user.run(['worktree', 'remove', '--force', root]);
      // Git refuses to delete a branch whose commits are not merged.
      const isDeleted =
        branch && row?.branch === branch && (await user.ask(['branch', '-d', '--', branch])) !== undefined;
      return isDeleted ? null : branch;
    });
    await this.core.db.worktree.deleteMany({ where: { root } });
    this.parents.delete(root);
    for (const project of within) await this.forget(project.projectId);
    return { keptBranch };
  }

  private unsavedIn(root: string): string[] {
    return this.projectsIn(root).flatMap((each) => this.services.editor.draftPaths(each.projectId));
  }

  private projectsIn(root: string): Project[] {
    return this.services.projects.all.values().filter(({ path }) => pathWithin(root, path) !== undefined);
  }

  private async forget(projectId: string): Promise<void> {
    const { spaces, projects } = this.services;
    for (const space of spaces.list()) if (space.projectId === projectId) await spaces.close(space.spaceId);
    await spaces.closePanes('git-worktree', projectId);
    await projects.forget(projectId);
  }

  /** Another worktree of the project's repository, by its branch, its folder or its project. */
  private async find(projectId: string, name: string): Promise<Worktree> {
    const found = (await this.list(projectId)).find((each) =>
      [each.branch, each.root, each.path, each.projectId].includes(name),
    );
    if (!found) throw new ToolError('NOT_FOUND', `There is no worktree "${name}". git_worktree_list shows them.`);
    if (found.isCurrent)
      throw new ToolError('VALIDATION_ERROR', 'That is this worktree. Do it from the project that it belongs to.');
    return found;
  }

  private newFolder(name: string): string {
    const folder = join(this.core.paths.folder('worktrees'), name.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 60));
    let suffix = 1;
    const candidate = (): string => (suffix === 1 ? folder : `${folder}-${suffix}`);
    while (existsSync(candidate())) suffix++;
    return candidate();
  }
}
