import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { Globs, type ProjectFiles } from './project-files.ts';

const MAX_PACKAGES = 1000;
const MAX_FOLDERS_SEARCHED = 5000;

async function pnpmGlobs(files: ProjectFiles): Promise<string[]> {
  const text = await files.read('pnpm-workspace.yaml');
  if (!text) return [];
  try {
    return Globs.catch([]).parse(parse(text)?.packages);
  } catch {
    return files.report('pnpm-workspace.yaml', 'it is not valid YAML') ?? [];
  }
}

/** The folders that a monorepo's globs name. Only folders that can lead to a match are entered. */
export async function workspaceFolders(files: ProjectFiles, declared: string[]): Promise<string[]> {
  const globs = [...declared, ...(await pnpmGlobs(files))].filter(Boolean);
  const tidy = (glob: string): string => posix.normalize(glob.replace(/^!/, '')).replace(/(.)\/$/, '$1');
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(tidy);
  if (wanted.length === 0) return [];
  const isMatch = picomatch(wanted, { ignore: globs.filter((glob) => glob.startsWith('!')).map(tidy) });
  const parents = wanted.flatMap((glob) =>
    glob.split('/').map((_, depth, parts) => parts.slice(0, depth + (parts[depth] === '**' ? 1 : 0)).join('/')),
  );
  const mayLeadToMatch = picomatch(parents.filter(Boolean));
  const found: string[] = [];
  const queue = [''];
  for (const folder of queue) {
    for (const entry of await readdir(join(files.root, folder), { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory() || entry.name === 'node_modules') continue;
      const path = posix.join(folder, entry.name);
      if (isMatch(path) && (await files.find(`${path}/package.json`))) found.push(path);
      if (mayLeadToMatch(path) && queue.length < MAX_FOLDERS_SEARCHED) queue.push(path);
    }
  }
  return found.sort().slice(0, MAX_PACKAGES);
}
