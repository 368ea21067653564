import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Name, Nothing } from '../../../protocol/schemas.ts';
import { absolutePath } from '../../project/index.ts';
import type { Spaces } from '../../spaces/index.ts';
import { clone } from '../operations/remotes.ts';
import { InProject, type Parts } from './shared.ts';

export const setupTools = ({ repositories, projects }: Parts, spaces: Spaces) => ({
  git_init: defineTool({
    description: 'Make the project a git repository.',
    capabilities: ['write-files'],
    input: InProject,
    output: Nothing,
    run: async ({ projectId }, context) => {
      if (await repositories.find(projectId))
        throw new ToolError('CONFLICT', 'The project is already in a git repository.');
      await repositories.inFolder(projects.get(projectId).path, context, async ({ user }) => {
        const branch = (await user.ask(['config', 'init.defaultBranch'])) ?? 'main';
        await user.run(['init', '--quiet', `--initial-branch=${branch}`]);
      });
      repositories.changed.emit(projectId);
      return {};
    },
  }),
  git_clone: defineTool({
    description: 'Clone a repository into a new or empty folder, and open it as a project.',
    capabilities: ['owner', 'network'],
    timeoutMs: null,
    input: z.object({
      url: z.string().trim().min(1).max(4096).describe("The repository's address"),
      path: z.string().min(1).max(4096).describe('The folder to make on the server'),
    }),
    output: z.object({ projectId: z.string(), spaceId: z.string() }),
    run: async ({ url, path }, context) => {
      const folder = absolutePath(path);
      await clone(repositories, url, folder, context);
      const { projectId, name } = await projects.open(folder);
      return { projectId, spaceId: (await spaces.forProject(projectId, name)).spaceId };
    },
  }),
  git_set_identity: defineTool({
    description: 'Set the name and email that commits are made with.',
    capabilities: ['owner'],
    input: InProject.extend({
      name: Name.describe('Your name'),
      email: Name.describe('Your email address'),
      global: z.boolean().default(false).describe('For all repositories, not this one alone'),
    }),
    output: Nothing,
    run: ({ projectId, name, email, global }, context) =>
      repositories.change(projectId, context, async ({ user }) => {
        const scope = global ? '--global' : '--local';
        await user.run(['config', scope, '--', 'user.name', name]);
        await user.run(['config', scope, '--', 'user.email', email]);
        return {};
      }),
  }),
});
