// `berth plugin pack` loads this, so that packing needs no server.
import { join, resolve } from 'node:path';
import { create } from 'tar';
import { writeAtomic } from '../../../core/index.ts';
import { checkArchiveSize } from './archive.ts';
import { listFolder } from './folder.ts';
import { readManifest } from './manifest.ts';

/** Writes an archive that passes every check of an install. */
export async function pack(folder: string, output?: string): Promise<{ path: string; files: number; bytes: number }> {
  const files = await listFolder(folder);
  const { id, version } = await readManifest(folder, files);
  const path = resolve(output ?? join(folder, `${id}-${version}.tgz`));
  // With a cache that forgets, files that share an inode are each stored whole, not as hard links.
  const linkCache = Object.assign(new Map(), { get: () => undefined });
  // To tar, a name that starts with @ is another archive to read.
  const names = files.map((file) => (file.startsWith('@') ? `./${file}` : file));
  const archive = await create({ cwd: folder, gzip: true, portable: true, strict: true, linkCache }, names).concat();
  checkArchiveSize(path, archive.length);
  await writeAtomic(path, archive);
  return { path, files: files.length, bytes: archive.length };
}
