import { access, readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import * as z from 'zod';
import { ToolError } from '../../protocol/result.ts';

export const FolderListing = z.object({
  path: z.string(),
  separator: z.string(),
  folders: z.array(z.object({ name: z.string(), isProject: z.boolean() })),
  truncated: z.boolean(),
});
type FolderListing = z.infer<typeof FolderListing>;

const MAX_FOLDERS = 200;
const PROJECT_MARKERS = ['.git', 'package.json', 'pyproject.toml', 'go.mod', 'Cargo.toml'];

/** A path as a user types it, with `~` for their home folder. */
export function absolutePath(given: string): string {
  if (given.includes('\0')) throw new ToolError('VALIDATION_ERROR', 'A path cannot hold a NUL character.');
  return resolve(given.replace(/^~(?=$|[\\/])/, () => homedir()));
}

function isProject(folder: string): Promise<boolean> {
  return Promise.any(PROJECT_MARKERS.map((marker) => access(join(folder, marker)))).then(
    () => true,
    () => false,
  );
}

/** The folders in a folder whose names hold `filter`, those that start with it first. */
export async function listFolders(given: string, filter: string): Promise<FolderListing> {
  const path = absolutePath(given);
  const entries = await readdir(path, { withFileTypes: true }).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'EACCES' || code === 'EPERM') throw new ToolError('PERMISSION_DENIED', `You may not read ${path}.`);
    throw new ToolError('NOT_FOUND', `There is no folder at ${path}.`);
  });
  const fold = (name: string): string => name.normalize().toLowerCase();
  const wanted = fold(filter);
  const names: string[] = [];
  for (const entry of entries) {
    if (!fold(entry.name).includes(wanted) || (entry.name.startsWith('.') && !filter.startsWith('.'))) continue;
    const target = entry.isSymbolicLink() ? await stat(join(path, entry.name)).catch(() => undefined) : entry;
    if (target?.isDirectory()) names.push(entry.name);
  }
  const rankOf = (name: string): number => Number(!fold(name).startsWith(wanted));
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const shown = names.sort((a, b) => rankOf(a) - rankOf(b) || compare(a, b)).slice(0, MAX_FOLDERS);
  const folders = await Promise.all(
    shown.map(async (name) => ({ name, isProject: await isProject(join(path, name)) })),
  );
  return { path, separator: sep, folders, truncated: names.length > MAX_FOLDERS };
}
