import { cp, lstat, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { newId } from '../../core/index.ts';
import { childOf } from '../../protocol/files/paths.ts';
import { type ErrorCode, ToolError } from '../../protocol/result.ts';

const CAUSES: Record<string, [ErrorCode, string]> = {
  ENOENT: ['NOT_FOUND', 'does not exist. Check the path.'],
  ENOTDIR: ['VALIDATION_ERROR', 'is a file, or lies under one, where a folder is needed.'],
  EEXIST: ['CONFLICT', 'already exists, or a file is in its way. Choose another name.'],
  EACCES: ['PERMISSION_DENIED', 'is closed to the user that Berth runs as. Check its permissions.'],
  EPERM: ['PERMISSION_DENIED', 'is protected by the system. Check its permissions.'],
  EROFS: ['TOOL_FAILED', 'is on a read-only disk.'],
  ENOSPC: ['TOOL_FAILED', 'does not fit: the disk is full. Free some space, then retry.'],
  ENAMETOOLONG: ['VALIDATION_ERROR', 'has too long a name.'],
};

/** Turns the system's refusal of work on `path` into an error that names the cause. */
export async function explained<Value>(path: string, work: Promise<Value>): Promise<Value> {
  try {
    return await work;
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
    if (!cause) throw error;
    throw new ToolError(cause[0], `${path === '' || path === '.' ? "The project's folder" : path} ${cause[1]}`, {
      cause: error,
    });
  }
}

export async function exists(absolute: string): Promise<boolean> {
  return (await lstat(absolute).catch(() => undefined)) !== undefined;
}

/** Copies a file or folder, links as links. A copy that fails or is cancelled leaves nothing behind. */
export async function copyWhole(from: string, to: string, signal?: AbortSignal): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  const partial = join(dirname(to), `.${newId('copy')}`);
  const filter = async (source: string): Promise<boolean> => {
    signal?.throwIfAborted();
    const stats = await lstat(source);
    return !stats.isSocket() && !stats.isFIFO();
  };
  try {
    await cp(from, partial, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
    await rename(partial, to);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/** Moves a file or folder, to another disk too. */
export async function moveWhole(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  try {
    await rename(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    await copyWhole(from, to);
    await rm(from, { recursive: true });
  }
}

export interface Descendant {
  /** Relative to the folder that is walked. */
  path: string;
  kind: 'file' | 'folder' | 'other';
}

/** All that a folder holds, following no link. A file or a link holds nothing. */
export async function* descendants(absolute: string): AsyncGenerator<Descendant> {
  const folders = (await lstat(absolute)).isDirectory() ? [''] : [];
  for (const folder of folders) {
    for (const entry of await readdir(join(absolute, folder), { withFileTypes: true })) {
      const path = childOf(folder, entry.name);
      if (entry.isDirectory()) folders.push(path);
      yield { path, kind: entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'other' };
    }
  }
}
