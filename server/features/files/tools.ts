import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import type { FileEntry } from '../../protocol/files/files.ts';
import { ProjectId, ProjectPath } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import { prepareDownload } from './download.ts';
import type { Listing } from './listing.ts';

const Entry = z.object({
  path: z.string(),
  kind: z.enum(['file', 'folder']),
  ignored: z.boolean().optional(),
  link: z.enum(['inside', 'outside', 'broken']).optional(),
});

function renderEntry({ path, kind, ignored, link }: FileEntry): string {
  return `${path}${kind === 'folder' ? '/' : ''}${ignored ? ' (ignored)' : ''}${link ? ` (link, ${link})` : ''}`;
}

export const browseTools = (core: Core, projects: Projects, listing: Listing) => ({
  workspace_list: defineTool({
    description: 'List a folder of the project.',
    capabilities: ['read'],
    timeoutMs: 120_000,
    input: z.object({
      projectId: ProjectId,
      path: ProjectPath.default('.').describe("The folder; by default, the project's own"),
      depth: z.int().min(1).max(50).default(1).describe('How many levels; ignored folders are not entered'),
      limit: z.int().min(1).max(500_000).default(500).describe('The most entries to return'),
    }),
    output: z.object({ entries: z.array(Entry), truncated: z.boolean() }),
    subject: async ({ projectId, path }) => ({ paths: [(await projects.resolve(projectId, path)).path] }),
    run: ({ projectId, path, ...bounds }) => listing.list(projectId, path, bounds),
    render: ({ entries, truncated }) =>
      [
        ...entries.map(renderEntry),
        ...(truncated ? ['There are more. List a folder inside, or raise limit.'] : []),
      ].join('\n') || 'The folder is empty.',
  }),
  workspace_download: defineTool({
    description:
      'Get an address, valid for an hour, that serves a file, or a zip archive of a folder or several files.',
    capabilities: ['owner', 'read'],
    input: z.object({
      projectId: ProjectId,
      paths: z.array(ProjectPath).min(1).max(10_000).describe('What to download'),
    }),
    output: z.object({ url: z.string(), name: z.string() }),
    run: async ({ projectId, paths }, { caller }) => {
      const { name } = await prepareDownload(projects, projectId, paths);
      const place = core.endpoints.shareContent(caller, async (_request, response) =>
        (await prepareDownload(projects, projectId, paths)).send(response),
      );
      return { url: `${core.endpoints.url}${place}${encodeURIComponent(name)}`, name };
    },
  }),
});
