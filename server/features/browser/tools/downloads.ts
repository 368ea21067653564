import { constants, createReadStream } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Id, Nothing, ProjectId, ProjectPath } from '../../../protocol/schemas.ts';
import type { Projects } from '../../project/index.ts';
import type { Downloads } from '../downloads.ts';
import { done } from './schemas.ts';

const OneDownload = z.object({ downloadId: Id.describe('The download') });
const Download = z.object({
  ...{ downloadId: z.string(), tabId: z.string(), url: z.string(), name: z.string(), state: z.string() },
  ...{ receivedBytes: z.number(), totalBytes: z.number() },
});

export const downloadTools = (core: Core, downloads: Downloads, projects: Projects) => ({
  download_list: defineTool({
    description: 'List what browser tabs have downloaded since Berth started.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ downloads: z.array(Download) }),
    run: () => ({ downloads: downloads.all.values() }),
  }),
  download_save: defineTool({
    description: 'Save a finished download in a project. It never replaces a file.',
    capabilities: ['owner', 'write-files'],
    timeoutMs: 600_000,
    input: OneDownload.extend({ projectId: ProjectId, path: ProjectPath.optional() }),
    output: z.object({ path: z.string() }),
    run: async ({ downloadId, projectId, path: given }) => {
      const file = downloads.fileOf(downloadId);
      const { path, absolute } = await projects.resolve(projectId, given ?? downloads.get(downloadId).name);
      await mkdir(dirname(absolute), { recursive: true });
      await copyFile(file, absolute, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE).catch(
        (error: NodeJS.ErrnoException) => {
          throw error.code === 'EEXIST'
            ? new ToolError('CONFLICT', `${path} already exists. Choose another name.`)
            : error;
        },
      );
      return { path };
    },
  }),
  download_share: defineTool({
    description: 'Get an address from which a finished download can be fetched for an hour.',
    capabilities: ['owner', 'read'],
    input: OneDownload,
    output: z.object({ url: z.string() }),
    run: ({ downloadId }, { caller }) => {
      downloads.fileOf(downloadId);
      const folder = core.endpoints.shareContent(caller, async (_, response) => {
        const file = createReadStream(downloads.fileOf(downloadId));
        const headers = { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment' };
        response.writeHead(200, { ...headers, 'content-length': downloads.get(downloadId).receivedBytes });
        await pipeline(file, response).catch(() => response.destroy());
      });
      return { url: folder + encodeURIComponent(downloads.get(downloadId).name) };
    },
  }),
  download_remove: defineTool({
    description: 'Cancel a download, or delete the copy that waits to be saved.',
    capabilities: ['owner'],
    input: OneDownload,
    output: Nothing,
    run: ({ downloadId }) => downloads.remove(downloads.get(downloadId).downloadId).then(done),
  }),
});
