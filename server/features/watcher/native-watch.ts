import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AsyncSubscription, SubscribeCallback } from '@parcel/watcher';
import { childOf } from '../../protocol/files/paths.ts';
import { messageOf } from '../../protocol/result.ts';
import type { IgnoreRules } from './ignore-rules.ts';

/** How deep, and through how many folders, to look for ignored ones that the system need not watch at all. */
const SKIP_SEARCH_DEPTH = 3;
const SKIP_SEARCH_FOLDERS = 200;
const ALWAYS_SKIPPED = /(?:^|[\\/])(?:node_modules|\.git[\\/](?:objects|logs|lfs|modules))[\\/]/;

/** The second holds the limits of this user namespace. */
const LIMIT_FILES = ['fs/inotify/max_user', 'user/max_inotify'].flatMap((prefix) => [
  `/proc/sys/${prefix}_watches`,
  `/proc/sys/${prefix}_instances`,
]);

const live = new Map<AsyncSubscription, SubscribeCallback>();

/** A text that changes when the system's limits on watching do. */
export function watchLimits(): string {
  try {
    return LIMIT_FILES.map((file) => readFileSync(file, 'utf8')).join();
  } catch {
    return '';
  }
}

export function isLimitReached(error: unknown): boolean {
  return /No space left|Too many open files/.test(messageOf(error));
}

async function unsubscribe(subscription: AsyncSubscription): Promise<void> {
  if (live.delete(subscription)) await subscription.unsubscribe();
}

/**
 * The library keeps the watches of an attempt that failed until its last subscription ends, which would leave none for
 * the user's dev servers. So all end, and each listener hears an error and starts over.
 */
async function releaseAll(): Promise<void> {
  const ended = [...live];
  await Promise.allSettled(ended.map(([subscription]) => unsubscribe(subscription)));
  for (const [, listener] of ended) listener(new Error('Watching starts over.'), []);
}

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
  const subscribing = parcel.subscribe(join(root, folder), listener, {
    ignore: [ALWAYS_SKIPPED, ...(contents.length > 0 ? [new RegExp(`^(?:${contents.join('|')})[\\\\/]`)] : [])],
    // Left to choose, the library first tries to run Watchman.
    ...(process.platform === 'linux' && { backend: 'inotify' }),
  });
  const subscription = await subscribing.catch(async (error: unknown) => {
    if (isLimitReached(error)) await releaseAll();
    throw error;
  });
  live.set(subscription, listener);
  return { unsubscribe: () => unsubscribe(subscription) };
}
