import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { cp, lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isUnder } from '../../../protocol/files/paths.ts';
import type { Git } from '../../checkpoint/index.ts';

/** The hash of each file that was copied in, by its path from the top of the working tree. */
export type Copied = Record<string, string>;

const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard'];

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  if ((await lstat(file)).isSymbolicLink()) hash.update(await readlink(file));
  else await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

/** Whether writing there stays in real folders: the branch may have a link in a folder's place. */
async function isPlain(folder: string): Promise<boolean> {
  const real = await realpath(folder).catch(() => undefined);
  return real === undefined ? isPlain(dirname(folder)) : real === folder;
}

/** Copies the ignored files that match, from git's folder, to the same places in another working tree. */
export async function copyIgnored(git: Git, patterns: readonly string[], from: string, to: string): Promise<Copied> {
  if (patterns.length === 0) return {};
  const paths = await git.fields([...LIST_IGNORED, '--full-name', '--', ...patterns.map((each) => `:(glob)${each}`)]);
  const copied: Copied = {};
  for (const path of paths.filter((each) => !each.endsWith('/'))) {
    const target = join(to, path);
    if (!(await isPlain(dirname(target))) || (await lstat(target).catch(() => undefined))) continue;
    await cp(join(from, path), target, { verbatimSymlinks: true });
    copied[path] = await hashOf(target);
  }
  return copied;
}

/** The ignored files and folders of a working tree, but for those that are still as they were copied in. */
export async function changedIgnored(git: Git, root: string, copied: Copied): Promise<string[]> {
  const copies = Object.keys(copied);
  const changesIn = async (entry: string): Promise<string[]> => {
    const path = entry.replace(/\/$/, '');
    if (entry === path)
      return Object.hasOwn(copied, path) && copied[path] === (await hashOf(join(root, path))) ? [] : [path];
    if (!copies.some((each) => isUnder(each, path))) return [entry];
    const children = await readdir(join(root, path), { withFileTypes: true });
    const nested = children.map((child) => changesIn(`${entry}${child.name}${child.isDirectory() ? '/' : ''}`));
    return (await Promise.all(nested)).flat();
  };
  const entries = await git.with({ cwd: root }).fields([...LIST_IGNORED, '--directory']);
  return [...new Set((await Promise.all(entries.map(changesIn))).flat())];
}
