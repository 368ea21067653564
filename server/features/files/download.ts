import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { basename, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { childOf, parentOf } from '../../protocol/files/paths.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Projects } from '../project/index.ts';
import { descendants, explained } from './disk.ts';

export interface Download {
  name: string;
  send(response: ServerResponse): Promise<void>;
}

/** One file as it is; a folder, or several entries, as a zip archive without their links. */
export async function prepareDownload(projects: Projects, projectId: string, paths: string[]): Promise<Download> {
  const project = projects.get(projectId);
  const entries = await Promise.all(
    paths.map(async (given) => {
      const entry = await projects.resolve(projectId, given);
      const stats = await explained(given, stat(entry.absolute));
      if (!stats.isFile() && !stats.isDirectory())
        throw new ToolError('VALIDATION_ERROR', `${given} is no plain file.`);
      return { ...entry, isFolder: stats.isDirectory() };
    }),
  );
  const only = entries.length === 1 ? entries[0] : undefined;
  const name = only?.isFolder === false ? basename(only.absolute) : `${basename(only?.absolute ?? project.path)}.zip`;

  const archive = async (): Promise<Readable> => {
    const zip = new (await import('yazl')).default.ZipFile();
    const output = zip.outputStream as Readable;
    const outer = only ? parentOf(only.path) : '';
    const add = (path: string, isFolder: boolean): void => {
      const absolute = join(project.path, path);
      if (path === '' || projects.isOwnData(project.path, absolute)) return;
      const inner = outer ? path.slice(outer.length + 1) : path;
      if (isFolder) zip.addEmptyDirectory(inner);
      else zip.addFile(absolute, inner);
    };
    zip.on('error', (error: Error) => output.destroy(error));
    output.on('error', () => {});
    for (const { absolute, path, isFolder } of entries) {
      add(path, isFolder);
      for await (const each of descendants(absolute)) {
        if (each.kind !== 'other') add(childOf(path, each.path), each.kind === 'folder');
      }
    }
    zip.end();
    return output;
  };

  const send = async (response: ServerResponse): Promise<void> => {
    const body = only?.isFolder === false ? createReadStream(only.absolute) : await archive();
    const encoded = encodeURIComponent(name).replace(/['()*]/g, (each) => `%${each.charCodeAt(0).toString(16)}`);
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${encoded}`,
    });
    // A failure cuts the connection, which the browser shows as a failed download.
    await pipeline(body, response).catch(() => {});
  };
  return { name, send };
}
