import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ToolError } from '../../protocol/result.ts';

export interface ResolvedPath {
  absolute: string;
  /** Relative to the project, with `/`. Empty for the project's own folder. */
  path: string;
}

/** Linux's own limit on links in one lookup. */
const MAX_LINKS = 40;

/** `realpath` for a path whose end may not exist yet. A dangling link counts as its target, where a write would land. */
async function resolveLinks(path: string, linksLeft: number): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENAMETOOLONG') throw new ToolError('VALIDATION_ERROR', 'The path, or a name in it, is too long.');
    if (code === 'ELOOP' || linksLeft === 0)
      throw new ToolError('VALIDATION_ERROR', `${basename(path)} is a loop of links.`);
    if (code !== 'ENOENT' && code !== 'ENOTDIR') throw error;
  }
  const parent = await resolveLinks(dirname(path), linksLeft);
  const own = join(parent, basename(path));
  const target = await readlink(own).catch(() => undefined);
  return target === undefined ? own : resolveLinks(resolve(parent, target), linksLeft - 1);
}

/** `absolute` relative to `root`, compared by segment, or undefined when it lies outside. */
export function pathWithin(root: string, absolute: string): string | undefined {
  const inner = relative(root, absolute);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.split(sep).join('/');
}

/**
 * Resolves a path through its links, and refuses one that ends outside `root`, itself a real path. With
 * `followLast: false` a link at the end stands for itself, as renaming or deleting it needs.
 */
export async function resolvePath(root: string, given: string, { followLast = true } = {}): Promise<ResolvedPath> {
  if (given.includes('\0')) throw new ToolError('VALIDATION_ERROR', 'A path cannot hold a NUL character.');
  const plain = resolve(root, given);
  const absolute =
    followLast || plain === root
      ? await resolveLinks(plain, MAX_LINKS)
      : join(await resolveLinks(dirname(plain), MAX_LINKS), basename(plain));
  const path = pathWithin(root, absolute);
  if (path === undefined) {
    throw new ToolError(
      'PERMISSION_DENIED',
      `${given} leads outside the project. Use a path inside it, or open that folder.`,
    );
  }
  return { absolute, path };
}
