import { copyFile, lstat, mkdir, opendir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { notAFile, Tally } from './limits.ts';
import { checkHasManifest } from './manifest.ts';

/** An author's own things: `.git`, `.env`, dependencies and earlier archives. */
const LEFT_OUT = /^\.|^node_modules$|\.tgz$/;

/** The files of a plugin's folder that are installed or packed, held to an archive's limits. */
export async function listFolder(root: string): Promise<string[]> {
  await checkHasManifest(root);
  const tally = new Tally();
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for await (const { name } of await opendir(join(root, folder))) {
      if (LEFT_OUT.test(name)) continue;
      const path = folder + name;
      const stats = await lstat(join(root, path));
      if (stats.isFile()) files.push(tally.admit(path, stats.size));
      else if (stats.isDirectory()) folders.push(`${tally.admit(path, 0)}/`);
      else throw notAFile(path, stats.isSymbolicLink() ? 'a symbolic link' : 'a special file');
    }
  }
  return files.sort();
}

/** Returns the files that it copied. */
export async function copyFolder(from: string, to: string, signal: AbortSignal): Promise<string[]> {
  const files = await listFolder(from);
  for (const folder of new Set(files.map(dirname))) await mkdir(join(to, folder), { recursive: true });
  for (const file of files) {
    signal.throwIfAborted();
    await copyFile(join(from, file), join(to, file));
  }
  return files;
}
