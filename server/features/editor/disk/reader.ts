import { isAscii, isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { access, constants, readFile, stat } from 'node:fs/promises';
import type { Database } from '../../../core/index.ts';
import { type Encoding, MAX_TEXT_BYTES } from '../../../protocol/files/editor.ts';
import type { ResolvedPath } from '../../project/index.ts';
import { type Decoded, decode } from '../text/encoding.ts';
import { binaryFile, explain, missingFile, tooLarge, UnreadableFile } from './errors.ts';

export interface FileRef extends ResolvedPath {
  projectId: string;
}

export interface DiskFile {
  bytes: Buffer;
  version: string;
  stats: Stats;
  isReadOnly: boolean;
  /** Undefined for a binary file. */
  decoded: Decoded | undefined;
}

export function versionOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32);
}

export function statIfThere(absolute: string): Promise<Stats | undefined> {
  return stat(absolute).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined;
    throw error;
  });
}

/** The text of a file that must be there and must be text. */
export function textOf(path: string, file: DiskFile | undefined): Decoded & { version: string } {
  if (!file) throw missingFile(path);
  if (!file.decoded) throw binaryFile(path);
  return { ...file.decoded, version: file.version };
}

type Place = Pick<FileRef, 'projectId' | 'path'>;
type Known = { encoding: string; version: string };

async function decodeKnowing(known: Known | null, bytes: Buffer, version: string): Promise<Decoded | undefined> {
  const encoding = known?.encoding as Encoding | undefined;
  if (known?.version === version) return decode(bytes, encoding);
  const found = await decode(bytes);
  // Another program changed the file. What was known still holds where the bytes leave it open.
  const isOpen = found && !found.encoding.endsWith('-bom') && bytes.length > 0 && (isAscii(bytes) || !isUtf8(bytes));
  return encoding && isOpen && !encoding.startsWith('utf') ? decode(bytes, encoding) : found;
}

/** Reads and decodes files. It remembers encodings, since an edit to a short file can change what its bytes suggest. */
export class Reader {
  constructor(private readonly db: Database) {}

  /** Undefined when there is no such file. */
  async read(ref: FileRef): Promise<DiskFile | undefined> {
    const { absolute, path } = ref;
    try {
      const stats = await statIfThere(absolute);
      if (!stats) return undefined;
      if (!stats.isFile()) {
        const kind = stats.isDirectory() ? 'a folder' : 'a device, pipe or socket';
        throw new UnreadableFile('other', 'VALIDATION_ERROR', `${path || 'The project'} is ${kind}. Name a file.`);
      }
      if (stats.size > MAX_TEXT_BYTES) throw tooLarge(path, stats.size);
      const [bytes, mayWrite] = await Promise.all([
        readFile(absolute),
        access(absolute, constants.W_OK).then(
          () => true,
          () => false,
        ),
      ]);
      const version = versionOf(bytes);
      // Root may write anything, but a file that nobody may write is meant to be left alone.
      const isReadOnly = !mayWrite || (stats.mode & 0o222) === 0;
      const known = await this.recall(ref);
      const decoded = await decodeKnowing(known, bytes, version);
      // The file was converted or made anew, and its next ASCII text must not fall back to the old encoding.
      if (known && decoded && decoded.encoding !== known.encoding) await this.forget(ref, known.version);
      return { bytes, version, stats, isReadOnly, decoded };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw explain(error, `${path} cannot be read`);
    }
  }

  async decode(place: Place, bytes: Buffer, version: string): Promise<Decoded | undefined> {
    return decodeKnowing(await this.recall(place), bytes, version);
  }

  async remember({ projectId, path }: FileRef, encoding: Encoding, version: string): Promise<void> {
    const where = { projectId_path: { projectId, path } };
    await this.db.fileEncoding.upsert({
      where,
      create: { projectId, path, encoding, version },
      update: { encoding, version },
    });
  }

  private recall({ projectId, path }: Place): Promise<Known | null> {
    return this.db.fileEncoding.findUnique({ where: { projectId_path: { projectId, path } } });
  }

  private async forget({ projectId, path }: Place, version: string): Promise<void> {
    // Reading must work on a full disk too.
    await this.db.fileEncoding.deleteMany({ where: { projectId, path, version } }).catch(() => {});
  }
}
