import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { Patch } from '../../../protocol/files/versions.ts';
import { renderPatch } from '../../checkpoint/index.ts';
import { Losses } from '../worktrees/losses.ts';
import { Worktree, type Worktrees } from '../worktrees/worktrees.ts';
import { InProject, MergeOutcome, Message, Ref, renderMerge } from './shared.ts';

const Chosen = InProject.extend({ worktree: Ref.describe('Its branch, its full path or its project') });

export const worktreeTools = (worktrees: Worktrees) => ({
  git_worktree_list: defineTool({
    description: "List the repository's worktrees.",
    capabilities: ['owner', 'read'],
    input: InProject,
    output: z.object({ worktrees: z.array(Worktree) }),
    run: async ({ projectId }) => ({ worktrees: await worktrees.list(projectId) }),
  }),
  git_worktree_create: defineTool({
    description: 'Check out a branch as a space of its own, with its own dev-server port.',
    capabilities: ['owner', 'write-files'],
    timeoutMs: null,
    input: InProject.extend({
      branch: Ref.describe('A new or an existing branch'),
      from: Ref.optional().describe('Where a new branch starts. The default is HEAD'),
      copy: z
        .array(Ref)
        .max(100)
        .optional()
        .describe('Globs of ignored files to copy in. The default is git.worktreeFiles'),
    }),
    output: z.object({
      projectId: z.string(),
      spaceId: z.string(),
      path: z.string(),
      port: z.number(),
      copied: z.array(z.string()),
    }),
    run: (input, context) => worktrees.create(input.projectId, input, context),
  }),
  git_worktree_diff: defineTool({
    description: 'Show all that a worktree has changed since it forked, committed or not.',
    capabilities: ['owner', 'read'],
    input: Chosen,
    output: Patch.extend({ base: z.string() }),
    run: ({ projectId, worktree }, { mayRead, signal }) => worktrees.diff(projectId, worktree, mayRead, signal),
    render: renderPatch,
  }),
  git_worktree_merge: defineTool({
    description: "Merge a worktree into the project's current branch.",
    capabilities: ['owner', 'write-files'],
    timeoutMs: null,
    input: Chosen.extend({
      message: Message.optional().describe('Commit its uncommitted work first, with this message'),
    }),
    output: MergeOutcome,
    run: ({ projectId, worktree, message }, context) => worktrees.mergeBack(projectId, worktree, message, context),
    render: renderMerge,
  }),
  git_worktree_losses: defineTool({
    description: 'List what removing a worktree would take for good.',
    capabilities: ['owner', 'read'],
    input: Chosen,
    output: Losses,
    run: ({ projectId, worktree }) => worktrees.losses(projectId, worktree),
  }),
  git_worktree_remove: defineTool({
    description: 'Remove a worktree and its space. If that would lose anything, it fails and lists it.',
    capabilities: ['owner', 'destructive'],
    timeoutMs: null,
    input: Chosen.extend({ confirmation: Ref.optional().describe('Accepts the losses that were listed with it') }),
    output: z.object({ keptBranch: z.string().nullable() }),
    run: ({ projectId, worktree, confirmation }, context) =>
      worktrees.remove(projectId, worktree, confirmation, context),
  }),
});
