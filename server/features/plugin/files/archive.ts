import { createReadStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import pLimit from 'p-limit';
import { Parser, type ReadEntry } from 'tar';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { MAX_ARCHIVE_BYTES, MAX_ENTRIES, MAX_TOTAL_BYTES, MB, notAFile, quoted, Tally, tooMuch } from './limits.ts';
import { checkHasManifest } from './manifest.ts';

/** Headers and padding belong to no file, so the stream as a whole is bounded too. */
const MAX_STREAM_BYTES = MAX_TOTAL_BYTES + MAX_ENTRIES * 4096;
const WRITES_AT_ONCE = 16;
const FILE_TYPES = ['File', 'OldFile', 'ContiguousFile'];
const KINDS: Record<string, string> = { Link: 'a hard link', SymbolicLink: 'a symbolic link' };

export function checkArchiveSize(name: string, bytes: number): void {
  if (bytes > MAX_ARCHIVE_BYTES)
    throw tooMuch(name, `is over the limit of ${MAX_ARCHIVE_BYTES / MB} MB for an archive, compressed`);
}

/** Gives each entry to `take`, which may refuse it by throwing. `between` runs after each piece of the stream. */
async function read(
  archive: string,
  signal: AbortSignal,
  take: (entry: ReadEntry, path: string | undefined) => void,
  between?: () => Promise<void>,
): Promise<void> {
  const tally = new Tally();
  let failure: unknown;
  let isInEntry = false;
  const onReadEntry = (entry: ReadEntry): void => {
    const path = tally.admit(entry.path, entry.size);
    const isFile = FILE_TYPES.includes(entry.type);
    if (!isFile && entry.type !== 'Directory') throw notAFile(entry.path, KINDS[entry.type] ?? 'a special file');
    isInEntry = true;
    take(entry, isFile ? path : undefined);
    entry.on('end', () => {
      isInEntry = false;
    });
    entry.resume();
  };
  // The stream is inflated here, in small pieces. The ratio keeps the parser from inflating a second layer itself.
  const parser = new Parser({ strict: true, maxDecompressionRatio: 1, onReadEntry });
  parser.on('ignoredEntry', ({ path }: ReadEntry) => {
    failure ??= notAFile(path, 'a special file');
  });
  parser.on('error', (error) => {
    failure ??= error;
  });
  const parse = async (pieces: AsyncIterable<Buffer>): Promise<void> => {
    let bytes = 0;
    try {
      for await (const piece of pieces) {
        bytes += piece.length;
        if (bytes > MAX_STREAM_BYTES)
          throw tooMuch(basename(archive), `unpacks past the limit of ${MAX_TOTAL_BYTES / MB} MB in all`);
        parser.write(piece);
        if (failure) throw failure;
        await between?.();
      }
      if (isInEntry) throw new Error('it ends in the middle of a file');
      parser.end();
      if (failure) throw failure;
    } catch (error) {
      failure = error;
      throw error;
    }
  };
  await pipeline(createReadStream(archive), createGunzip({ chunkSize: 256 * 1024 }), parse, { signal }).catch(
    (error) => {
      signal.throwIfAborted();
      const cause = failure ?? error;
      if (cause instanceof ToolError) throw cause;
      throw new ToolError(
        'VALIDATION_ERROR',
        `${basename(archive)} cannot be read as a .tgz (${messageOf(cause)}). Make it with \`berth plugin pack\`.`,
      );
    },
  );
}

/** Returns the files that it wrote. The whole archive is checked before the first of them is. */
export async function unpack(archive: string, folder: string, signal: AbortSignal): Promise<string[]> {
  checkArchiveSize(basename(archive), (await stat(archive)).size);
  await read(archive, signal, () => {});

  const files: string[] = [];
  const whole: { path: string; pieces: Buffer[] }[] = [];
  const collect = (entry: ReadEntry, path: string | undefined): void => {
    if (path === undefined) return;
    const pieces: Buffer[] = [];
    entry.on('end', () => void whole.push({ path, pieces }));
    entry.on('data', (piece) => void pieces.push(piece));
  };
  const folders = new Map<string, Promise<unknown>>();
  const writeOne = async ({ path, pieces }: (typeof whole)[number]): Promise<void> => {
    const parent = dirname(join(folder, path));
    if (!folders.has(parent)) folders.set(parent, mkdir(parent, { recursive: true }));
    try {
      await folders.get(parent);
      await writeFile(join(folder, path), Buffer.concat(pieces), { flag: 'wx' });
      files.push(path);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EEXIST' || code === 'ENOTDIR')
        throw new ToolError('VALIDATION_ERROR', `${quoted(path)} clashes with another entry. Pack the plugin again.`);
      throw new ToolError('TOOL_FAILED', `${quoted(path)} could not be written (${code}).`);
    }
  };
  const limit = pLimit(WRITES_AT_ONCE);
  // Every write ends before a failure is reported, or one could land after the clean-up.
  const write = async (): Promise<void> => {
    const outcomes = await Promise.allSettled(whole.splice(0).map((file) => limit(writeOne, file)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  };
  await read(archive, signal, collect, write);
  await checkHasManifest(folder, basename(archive));
  return files;
}
