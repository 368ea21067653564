import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Id, Nothing } from '../../../protocol/schemas.ts';
import { pull } from '../operations/pull.ts';
import { fetch, push } from '../operations/remotes.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { InProject, MergeOutcome, Output, type Parts, Ref, renderMerge } from './shared.ts';

const Remote = Ref.optional().describe("A remote's name");

export const remoteTools = ({ repositories }: Parts, prompts: Prompts) => ({
  git_fetch: defineTool({
    description: 'Fetch from one remote, or from all.',
    capabilities: ['network'],
    timeoutMs: null,
    input: InProject.extend({ remote: Remote }),
    output: Output,
    run: async ({ projectId, remote }, context) => ({
      output: await repositories.transfer(projectId, context, (each) => fetch(each, remote)),
    }),
    render: ({ output }) => output || 'Nothing new.',
  }),
  git_pull: defineTool({
    description: "Pull the current branch's upstream.",
    capabilities: ['network', 'write-files'],
    timeoutMs: null,
    input: InProject.extend({
      rebase: z.boolean().optional().describe("Rebase, not merge. The default follows git's config"),
    }),
    output: MergeOutcome,
    run: ({ projectId, rebase }, context) => repositories.change(projectId, context, (each) => pull(each, rebase)),
    render: renderMerge,
  }),
  git_push: defineTool({
    description: 'Push the current branch, setting its upstream the first time.',
    capabilities: ['network'],
    timeoutMs: null,
    input: InProject.extend({
      remote: Remote,
      force: z.boolean().default(false).describe('Replace remote commits that you have seen. For the user only'),
    }),
    output: Output,
    run: async ({ projectId, remote, force }, context) => {
      if (force && isDelegate(context.caller))
        throw new ToolError('PERMISSION_DENIED', 'Only the user can force a push.');
      return { output: await repositories.transfer(projectId, context, (each) => push(each, remote, force)) };
    },
    render: ({ output }) => output,
  }),
  git_remote_add: defineTool({
    description: 'Add a remote.',
    capabilities: ['owner'],
    input: InProject.extend({ url: Ref.describe('Its address'), name: Ref.default('origin').describe('Its name') }),
    output: Nothing,
    run: ({ projectId, name, url }, context) =>
      repositories
        .transfer(projectId, context, ({ user }) => user.run(['remote', 'add', '--', name, url]))
        .then(() => ({})),
  }),
  git_prompt_answer: defineTool({
    description: 'Answer a question from git or ssh, such as for a password.',
    capabilities: ['owner'],
    unlogged: ['answer'],
    input: z.object({
      promptId: Id.describe('The question'),
      answer: z
        .string()
        .max(10_000)
        .regex(/^[^\r\n\0]*$/, 'It must be one line')
        .optional()
        .describe('Left out, it declines'),
    }),
    output: Nothing,
    run: ({ promptId, answer }) => {
      prompts.answer(promptId, answer);
      return {};
    },
  }),
});
