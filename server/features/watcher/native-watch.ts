import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AsyncSubscription, SubscribeCallback } from '@parcel/watcher';
import { childOf } from '../../protocol/paths.ts';
import type { IgnoreRules } from './ignore-rules.ts';

/** How deep, and through how many folders, to look for ignored ones that the system need not watch at all. */
const SKIP_SEARCH_DEPTH = 3;
const SKIP_SEARCH_FOLDERS = 200;
const ALWAYS_SKIPPED = /(?:^|[\\/])(?:node_modules|\.git[\\/](?:objects|logs|lfs|modules))[\\/]/;

async function ignoredFolders(root: string, start: string, rules: IgnoreRules): Promise<string[]> {
  const ignored: string[] = [];
  let level = [start];
  for (let depth = 0; depth < SKIP_SEARCH_DEPTH && level.length <= SKIP_SEARCH_FOLDERS; depth++) {
    const lists = await Promise.all(
      level.map(async (folder) =>
        (await readdir(join(root, folder), { withFileTypes: true }).catch(() => []))
          .filter((entry) => entry.isDirectory() && entry.name !== '.git' && entry.name !== 'node_modules')
          .map(({ name }) => childOf(folder, name)),
      ),
    );
    ignored.push(...lists.flat().filter((path) => rules.ignoresFolder(path)));
    level = lists.flat().filter((path) => !rules.ignoresFolder(path));
  }
  return ignored;
}

/** Has the system watch `folder` and all under it, but for what ignored folders hold. */
export async function watchNatively(
  root: string,
  folder: string,
  rules: IgnoreRules,
  listener: SubscribeCallback,
): Promise<AsyncSubscription> {
  const [{ default: parcel }, ignored] = await Promise.all([
    import('@parcel/watcher'),
    ignoredFolders(root, folder, rules),
  ]);
  // Patterns rather than paths, so that an ignored folder's own coming and going is still reported.
  const contents = ignored.map((path) =>
    path
      .slice(folder === '' ? 0 : folder.length + 1)
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replaceAll('/', '[\\\\/]'),
  );
  return parcel.subscribe(join(root, folder), listener, {
    ignore: [ALWAYS_SKIPPED, ...(contents.length > 0 ? [new RegExp(`^(?:${contents.join('|')})[\\\\/]`)] : [])],
    // Left to choose, the library first tries to run Watchman.
    ...(process.platform === 'linux' && { backend: 'inotify' }),
  });
}
