import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { Nothing, ProjectPath } from '../../../protocol/schemas.ts';
import { Branch, createBranch, deleteBranch, listBranches, switchTo } from '../operations/branches.ts';
import { abortOperation, continueOperation, merge, resolve } from '../operations/merges.ts';
import { applyStash, createStash, dropStash, listStashes, Stash } from '../operations/stashes.ts';
import { InProject, LONG_MS, MergeOutcome, type Parts, pathIn, Ref, renderMerge } from './shared.ts';

const CommitId = z.object({ commit: z.string() });
const StashName = Ref.default('stash@{0}').describe('Its ref or its commit');

export const branchingTools = (parts: Parts, { repositories, checkpoints } = parts) => ({
  git_branch_list: defineTool({
    description: 'List local and remote branches.',
    capabilities: ['read'],
    input: InProject,
    output: z.object({ branches: z.array(Branch) }),
    run: async ({ projectId }, { signal }) => ({
      branches: await listBranches(await repositories.read(projectId, signal)),
    }),
    render: ({ branches }) =>
      branches
        .slice(0, 200)
        .map(({ name, isCurrent }) => `${isCurrent ? '* ' : ''}${name}`)
        .join('\n') || 'No branch has a commit yet.',
  }),
  git_branch_create: defineTool({
    description: 'Create a branch.',
    capabilities: ['write-files'],
    timeoutMs: null,
    input: InProject.extend({
      name: Ref.describe('Its name'),
      from: Ref.optional().describe('Where it starts. The default is HEAD'),
      switchTo: z.boolean().default(true).describe('Switch to it'),
    }),
    output: Nothing,
    run: (input, context) =>
      repositories.change(input.projectId, context, (each) => createBranch(each, input)).then(() => ({})),
  }),
  git_switch: defineTool({
    description: 'Switch to a branch, or detach at a commit. It refuses rather than overwrite local changes.',
    capabilities: ['write-files'],
    timeoutMs: null,
    input: InProject.extend({ ref: Ref.describe('A local or remote branch, a tag or a commit') }),
    output: Nothing,
    run: ({ projectId, ref }, context) =>
      repositories.change(projectId, context, (each) => switchTo(each, ref)).then(() => ({})),
  }),
  git_branch_delete: defineTool({
    description: 'Delete a local branch. The result is the commit that it was at.',
    capabilities: ['destructive'],
    input: InProject.extend({
      name: Ref.describe('The branch'),
      force: z.boolean().default(false).describe('Even if it is not merged'),
    }),
    output: CommitId,
    run: async ({ projectId, name, force }, context) => ({
      commit: await repositories.change(projectId, context, (each) => deleteBranch(each, name, force)),
    }),
  }),
  git_merge: defineTool({
    description: 'Merge a branch into the current one.',
    capabilities: ['write-files'],
    timeoutMs: null,
    input: InProject.extend({ ref: Ref.describe('The branch or commit') }),
    output: MergeOutcome,
    run: ({ projectId, ref }, context) => repositories.change(projectId, context, (each) => merge(each, ref)),
    render: renderMerge,
  }),
  git_resolve: defineTool({
    description: "Settle one of a file's conflicts, or all. The file is staged once it has none left.",
    capabilities: ['owner', 'write-files'],
    timeoutMs: LONG_MS,
    input: InProject.extend({
      path: ProjectPath,
      take: z.enum(['ours', 'theirs', 'both', 'file']).describe('Which lines to keep; file is the file as it stands'),
      line: z.int().min(1).optional().describe('Only the conflict whose first marker is here'),
      version: z.string().optional().describe('From git_read_sides; it fails if the file has changed since'),
    }),
    output: z.object({ remaining: z.number() }),
    run: (input, context) =>
      repositories.change(input.projectId, context, async (each) =>
        resolve(checkpoints, each, { ...input, path: await pathIn(parts, input) }),
      ),
  }),
  git_continue: defineTool({
    description: 'Continue the merge, rebase, cherry-pick or revert that is under way.',
    capabilities: ['write-files', 'run-process'],
    timeoutMs: null,
    input: InProject,
    output: MergeOutcome,
    run: ({ projectId }, context) => repositories.change(projectId, context, continueOperation),
    render: renderMerge,
  }),
  git_abort: defineTool({
    description: 'Abort the merge, rebase, cherry-pick or revert that is under way. A checkpoint is taken first.',
    capabilities: ['write-files', 'destructive'],
    timeoutMs: null,
    input: InProject,
    output: z.object({ undoCheckpointId: z.string() }),
    run: async ({ projectId }, context) => ({
      undoCheckpointId: await repositories.change(projectId, context, (each) => abortOperation(checkpoints, each)),
    }),
  }),
  git_stash_list: defineTool({
    description: 'List the stashes, newest first.',
    capabilities: ['read'],
    input: InProject,
    output: z.object({ stashes: z.array(Stash) }),
    run: async ({ projectId }, { signal }) => ({
      stashes: await listStashes(await repositories.read(projectId, signal)),
    }),
    render: ({ stashes }) => stashes.map(({ ref, message }) => `${ref} ${message}`).join('\n') || 'No stashes.',
  }),
  git_stash: defineTool({
    description: 'Set all uncommitted changes aside, untracked files included.',
    capabilities: ['write-files'],
    timeoutMs: null,
    input: InProject.extend({ message: Ref.optional().describe('What to call it') }),
    output: CommitId,
    run: async ({ projectId, message }, context) => ({
      commit: await repositories.change(projectId, context, (each) => createStash(each, message)),
    }),
  }),
  git_stash_apply: defineTool({
    description: 'Bring a stash back, and drop it if that met no conflict.',
    capabilities: ['write-files'],
    timeoutMs: null,
    input: InProject.extend({ stash: StashName, keep: z.boolean().default(false).describe('Keep the stash') }),
    output: MergeOutcome,
    run: ({ projectId, stash, keep }, context) =>
      repositories.change(projectId, context, (each) => applyStash(each, stash, keep)),
    render: renderMerge,
  }),
  git_stash_drop: defineTool({
    description: 'Drop a stash. The result is its commit, which `git stash store` takes back.',
    capabilities: ['owner', 'destructive'],
    input: InProject.extend({ stash: StashName }),
    output: CommitId,
    run: async ({ projectId, stash }, context) => ({
      commit: await repositories.change(projectId, context, (each) => dropStash(each, stash)),
    }),
  }),
});
