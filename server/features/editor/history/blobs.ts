import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { stage } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { explain } from '../disk/errors.ts';
import { statIfThere } from '../disk/reader.ts';

/** The contents that the history refers to: one compressed file for each version. */
export class Blobs {
  constructor(private readonly folder: string) {}

  /** Resolves to the bytes that it newly takes up. */
  async put({ version, bytes }: { version: string; bytes: Buffer }): Promise<number> {
    const file = join(this.folder, version);
    if (await statIfThere(file)) return 0;
    const packed = await promisify(gzip)(bytes, { level: 1, chunkSize: 256 * 1024 });
    try {
      await (await stage(file, packed)).commit();
    } catch (error) {
      throw explain(error, "Nothing was saved, since the history in Berth's data folder cannot be written");
    }
    return packed.length;
  }

  async get(version: string): Promise<Buffer> {
    const packed = await readFile(join(this.folder, version)).catch((cause: unknown) => {
      throw new ToolError('NOT_FOUND', 'That version is no longer in the history.', { cause });
    });
    return promisify(gunzip)(packed);
  }

  remove(version: string): Promise<void> {
    return rm(join(this.folder, version), { force: true });
  }
}
