import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import { Nothing, ProjectId } from '../../protocol/schemas.ts';
import type { Spaces } from '../spaces/index.ts';
import { FolderListing, listFolders } from './folders.ts';
import type { Projects } from './projects.ts';

const Folder = z.string().min(1).max(4096).describe('A folder on the server');

export const projectTools = (projects: Projects, spaces: Spaces) => ({
  project_open: defineTool({
    description: 'Open a folder as a project, in a space of its own. None of its code is run.',
    capabilities: ['owner'],
    input: z.object({ path: Folder }),
    output: z.object({ projectId: z.string(), spaceId: z.string() }),
    run: async ({ path }) => {
      const { projectId, name } = await projects.open(path);
      return { projectId, spaceId: (await spaces.forProject(projectId, name)).spaceId };
    },
  }),
  project_list: defineTool({
    description: 'List the projects that have been opened.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ projects: z.array(z.object({ projectId: z.string(), name: z.string(), path: z.string() })) }),
    run: () => ({ projects: projects.all.values().map(({ projectId, name, path }) => ({ projectId, name, path })) }),
  }),
  project_forget: defineTool({
    description: 'Remove a project from the list, with its run configurations. Its folder is not touched.',
    capabilities: ['owner'],
    input: z.object({ projectId: ProjectId }),
    output: Nothing,
    run: async ({ projectId }) => {
      if (spaces.all.values().some((space) => space.projectId === projectId)) {
        throw new ToolError('CONFLICT', `${projects.get(projectId).name} is open. Close its space first.`);
      }
      await projects.forget(projectId);
      return {};
    },
  }),
  project_browse: defineTool({
    description: 'List the folders in a folder of the server, to choose one to open.',
    capabilities: ['owner', 'read'],
    input: z.object({
      path: Folder.default('~'),
      filter: z
        .string()
        .max(255)
        .default('')
        .describe('Only names that hold this. Start it with a dot for hidden ones'),
    }),
    output: FolderListing,
    run: ({ path, filter }) => listFolders(path, filter),
  }),
  project_locate: defineTool({
    description: "Tell which of some paths, as a program printed them, are the project's files.",
    capabilities: ['owner', 'read'],
    input: z.object({
      projectId: ProjectId,
      folder: z.string().max(4096).describe("The program's working folder on the server"),
      candidates: z.array(z.string().max(10_000)).max(100).describe('The printed paths'),
    }),
    unlogged: ['candidates'],
    output: z.object({ paths: z.array(z.string().nullable()) }),
    run: async ({ projectId, folder, candidates }) => ({
      paths: await Promise.all(candidates.map((candidate) => projects.locate(projectId, folder, candidate))),
    }),
  }),
  project_find: defineTool({
    description: 'Find the open project that holds a folder.',
    capabilities: ['owner', 'read'],
    input: z.object({ path: Folder }),
    output: z.object({ projectId: z.string().nullable() }),
    run: async ({ path }) => ({ projectId: (await projects.holding(path))?.projectId ?? null }),
  }),
});
