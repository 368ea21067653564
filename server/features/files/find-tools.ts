import { stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import { QUICK_OPEN_FILES } from '../../protocol/files/files.ts';
import type { FoundFile } from '../../protocol/files/find-files.ts';
import { ProjectId } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import { type FileIndex, versionOfList } from './file-index.ts';

/** A longer list stays on the server: ranking it in the page would hold up typing. */
const MAX_FILES_IN_PAGE = 200_000;

const Query = z.string().max(500).describe('As in "usrctl" for UserController.ts');
const Found = z.array(z.object({ path: z.string(), indexes: z.array(z.int()) }));

/** A file named by its whole path is found even when it is ignored, as `.env` usually is. */
async function namedFile(projects: Projects, projectId: string, query: string): Promise<string | undefined> {
  try {
    const { absolute, path } = await projects.resolve(projectId, query.trim());
    return (await stat(absolute)).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

async function rank(
  paths: readonly string[],
  query: string,
  named: string | undefined,
  limit: number,
): Promise<FoundFile[]> {
  const { findFiles, withNamed } = await import('../../protocol/files/find-files.ts');
  return withNamed(findFiles(paths, query, limit), named, limit);
}

export const findTools = (core: Core, projects: Projects, index: FileIndex) => ({
  workspace_find_files: defineTool({
    description: 'Find files by a part of their name or path, with letters left out as you like. The best come first.',
    capabilities: ['read'],
    input: z.object({
      projectId: ProjectId,
      query: Query,
      limit: z.int().min(1).max(1000).default(30).describe('The most files to return'),
    }),
    output: z.object({ files: Found }),
    run: async ({ projectId, query, limit }) => {
      const [paths, named] = await Promise.all([index.list(projectId), namedFile(projects, projectId, query)]);
      return { files: await rank(paths, query, named, limit) };
    },
    render: ({ files }) => files.map(({ path }) => path).join('\n') || 'No file matches.',
  }),
  workspace_quick_open: defineTool({
    description:
      "Check a window's copy of the list of files. If it is out of date, get the matches and the address of a new copy.",
    capabilities: ['owner', 'read'],
    input: z.object({
      projectId: ProjectId,
      query: Query.optional().describe('Without one, a project too large for a copy is not listed'),
      listVersion: z.string().max(100).optional().describe('The version of the copy that the window has'),
    }),
    output: z.object({
      named: z.string().optional(),
      files: Found.optional(),
      listUrl: z.string().optional(),
    }),
    run: async ({ projectId, query, listVersion }, { caller }) => {
      if (query === undefined && (await index.exceeds(projectId, MAX_FILES_IN_PAGE))) return {};
      const [paths, named] = await Promise.all([index.list(projectId), namedFile(projects, projectId, query ?? '')]);
      const version = paths.length > MAX_FILES_IN_PAGE ? undefined : versionOfList(paths);
      if (version && version === listVersion) return { named };
      const files = query === undefined ? undefined : await rank(paths, query, named, QUICK_OPEN_FILES);
      if (!version) return { files };
      // The list would hold up the connection for calls, so it has an address of its own.
      return { files, listUrl: core.endpoints.shareContent(caller, listSender(index, projectId)) };
    },
  }),
});

/** Sends the version and then the paths, with a NUL between each and the next. */
function listSender(index: FileIndex, projectId: string): Parameters<Core['endpoints']['shareContent']>[1] {
  return async (_request, response) => {
    const paths = await index.list(projectId);
    const body = await promisify(gzip)([versionOfList(paths), ...paths].join('\0'), { level: 1 });
    response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8', 'content-encoding': 'gzip' }).end(body);
  };
}
