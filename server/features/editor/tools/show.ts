import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { mediaTypeOf } from '../../../protocol/files/editor.ts';
import { ToolError } from '../../../protocol/result.ts';
import { ProjectId } from '../../../protocol/schemas.ts';
import type { Projects } from '../../project/index.ts';
import { missingFile } from '../disk/errors.ts';
import { statIfThere } from '../disk/reader.ts';
import { Session } from '../documents/session.ts';
import type { Editor } from '../editor.ts';
import { File, Line } from './schemas.ts';

export const showTools = (core: Core, projects: Projects, editor: Editor) => ({
  workspace_show_file: defineTool({
    description: 'Open a file in the workbench.',
    capabilities: ['owner'],
    timeoutMs: null,
    input: File.extend({
      line: Line.optional().describe('The line to go to'),
      column: Line.optional().describe('The column to go to'),
      wait: z.boolean().optional().describe('Return only once its tab is closed'),
    }),
    output: z.object({ paneId: z.string() }),
    run: async ({ projectId, path: given, wait, ...position }, { signal }) => {
      const { path, absolute } = await projects.resolve(projectId, given);
      if ((await statIfThere(absolute))?.isDirectory())
        throw new ToolError('VALIDATION_ERROR', `${given} is a folder. Name a file.`);
      const { paneId } = await editor.tabs.show(projectId, path, position);
      if (wait) await editor.tabs.whenClosed(paneId, signal);
      return { paneId };
    },
  }),
  editor_attach: defineTool({
    description: "Open the stream on which a window keeps a project's open files in step.",
    capabilities: ['owner', 'read'],
    input: z.object({ projectId: ProjectId }),
    output: z.object({ ticket: z.string() }),
    run: ({ projectId }, { caller }) => {
      projects.get(projectId);
      const ticket = core.endpoints.openStream(caller, (socket) => {
        new Session(socket, {
          documents: editor.documents,
          locate: (path) => editor.locateDraft(projectId, path),
          onFocus: ({ ref, text }, selection) => editor.tabs.noteFocus(projectId, ref.path, text, selection),
        });
      });
      return { ticket };
    },
  }),
  editor_share_media: defineTool({
    description: "Get an address under which a project's images and PDFs can be loaded for an hour.",
    capabilities: ['owner', 'read'],
    input: z.object({ projectId: ProjectId }),
    output: z.object({ url: z.string() }),
    run: ({ projectId }, { caller }) => ({
      url: core.endpoints.shareContent(caller, async (_, response, given) => {
        const { absolute } = await projects.resolve(projectId, given);
        const type = mediaTypeOf(absolute);
        if (!type) throw new ToolError('PERMISSION_DENIED', `${given} is not an image or a PDF.`);
        const stats = await statIfThere(absolute);
        if (!stats?.isFile()) throw missingFile(given);
        response.writeHead(200, { 'content-type': type, 'content-length': stats.size });
        // A page that stops loading closes the response early.
        await pipeline(createReadStream(absolute), response).catch(() => response.destroy());
      }),
    }),
  }),
});
