import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { Nothing } from '../../protocol/schemas.ts';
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
  project_find: defineTool({
    description: 'Find the open project that holds a folder.',
    capabilities: ['owner', 'read'],
    input: z.object({ path: Folder }),
    output: z.object({ projectId: z.string().nullable() }),
    run: async ({ path }) => ({ projectId: (await projects.holding(path))?.projectId ?? null }),
  }),
});
