import { appendFile, lstat, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Core, newId } from '../../../core/index.ts';
import type { Caller } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import { explained } from '../disk.ts';
import type { Operations } from './operations.ts';

/** An upload whose next piece does not come within this time is thrown away. */
const ABANDONED_MS = 10 * 60 * 1000;

export interface Piece {
  projectId: string;
  path: string;
  base64: string;
  uploadId?: string | undefined;
  more?: boolean | undefined;
  ifExists: 'fail' | 'replace' | 'keepBoth';
}

/** Gathers uploads outside the project, so that a file appears there whole or not at all. */
export class Uploads {
  private readonly unfinished = new Map<string, NodeJS.Timeout>();
  private swept: Promise<void> | undefined;

  constructor(
    private readonly core: Core,
    private readonly operations: Operations,
  ) {}

  async receive(piece: Piece, caller: Caller): Promise<{ uploadId: string; path?: string }> {
    const { projectId, path, base64, more, ifExists, uploadId = newId('upload') } = piece;
    if (piece.uploadId !== undefined && !this.unfinished.has(uploadId)) {
      throw new ToolError('NOT_FOUND', `The upload of ${path} has ended or expired. Start it again.`);
    }
    const existing = await lstat((await this.operations.locate(projectId, path)).absolute).catch(() => undefined);
    if (existing && (ifExists === 'fail' || (ifExists === 'replace' && existing.isDirectory()))) {
      throw new ToolError('CONFLICT', `${path} already exists. Choose another name.`);
    }
    this.swept ??= rm(this.core.paths.folder('uploads'), { recursive: true });
    await this.swept;
    const partial = join(this.core.paths.folder('uploads'), uploadId);
    const discard = async (): Promise<void> => {
      clearTimeout(this.unfinished.get(uploadId));
      this.unfinished.delete(uploadId);
      await rm(partial, { force: true });
    };
    try {
      await explained(path, appendFile(partial, Buffer.from(base64, 'base64')));
      if (more) {
        const timer = this.unfinished.get(uploadId)?.refresh() ?? setTimeout(discard, ABANDONED_MS).unref();
        this.unfinished.set(uploadId, timer);
        return { uploadId };
      }
      if (existing && ifExists === 'replace') await this.operations.setAside(projectId, path, caller);
      const free = ifExists === 'keepBoth' ? await this.operations.freeName(projectId, path) : path;
      const placed = await this.operations.moveIn(projectId, partial, free);
      await discard();
      return { uploadId, path: placed };
    } catch (error) {
      await discard();
      throw error;
    }
  }
}
