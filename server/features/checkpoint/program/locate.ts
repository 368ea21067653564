import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { failureOfGit } from './failures.ts';
import type { Git, GitOptions } from './git.ts';

export interface Location {
  /** The top of the working tree. */
  root: string;
  gitFolder: string;
  /** Where refs and config are: `gitFolder`, unless this is a linked worktree. */
  commonFolder: string;
  /** The project's place in the repository: empty, or ending in `/`. */
  prefix: string;
}

/** Keeps a command from running the repository's monitor, hooks, signature checker or transport. */
export const LOOK_ONLY: Partial<GitOptions> = {
  config: {
    'core.fsmonitor': 'false',
    'core.hooksPath': devNull,
    'log.showSignature': 'false',
    'diff.autoRefreshIndex': 'true',
  },
  env: { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' },
};

const MAX_CONFIG_BYTES = 1024 * 1024;

/** What git last said of a folder that is the top of its working tree, and what that answer rested on. */
const located = new LRUCache<string, { location: Location; basis: string }>({ max: 100 });

/** Empty where there is no such file, and undefined where it cannot be read. */
function readSmall(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return '';
    return stats.isFile() && stats.size <= MAX_CONFIG_BYTES ? readFileSync(file, 'latin1') : undefined;
  } catch {
    return undefined;
  }
}

/** The text of a repository's own config. Undefined where only git can tell it, as when it includes another file. */
export function ownConfigOf({ gitFolder, commonFolder }: Location): string | undefined {
  const texts = [join(commonFolder, 'config'), join(gitFolder, 'config.worktree')].map(readSmall);
  return texts.some((text) => text === undefined || /include/i.test(text)) ? undefined : texts.join('\n');
}

/** All that git reads to find a repository at the top of its working tree. */
function basisOf(location: Location): string | undefined {
  const { root, gitFolder, commonFolder } = location;
  const needed = [join(gitFolder, 'HEAD'), join(commonFolder, 'objects'), join(commonFolder, 'refs')];
  const entry = join(root, '.git');
  if (![entry, ...needed].every(existsSync)) return undefined;
  const parts = [
    realpathSync.native(entry),
    readSmall(entry),
    readSmall(join(gitFolder, 'commondir')),
    ownConfigOf(location),
  ];
  return parts.includes(undefined) ? undefined : parts.join('\0');
}

/** The repository whose working tree holds git's folder, if there is one. Git is asked only when that may have changed. */
export async function locate(git: Git): Promise<Location | undefined> {
  const { cwd } = git.options;
  const known = located.get(cwd);
  if (known && known.basis === basisOf(known.location)) return known.location;
  const location = await askGit(git);
  const basis = location?.root === cwd && basisOf(location);
  if (basis) located.set(cwd, { location, basis });
  return location;
}

async function askGit(git: Git): Promise<Location | undefined> {
  const { exitCode, stdout, stderr } = await git.attempt(
    [
      'rev-parse',
      '--is-inside-work-tree',
      '--show-toplevel',
      '--absolute-git-dir',
      '--git-common-dir',
      '--show-prefix',
    ],
    LOOK_ONLY,
  );
  if (/not a git repository|must be run in a work tree/.test(stderr)) return undefined;
  if (exitCode !== 0) throw failureOfGit('rev-parse', stderr);
  const [isInside, root = '', gitFolder = '', common = '', prefix = ''] = stdout.toString().split('\n');
  return isInside === 'true' ? { root, gitFolder, commonFolder: resolve(git.options.cwd, common), prefix } : undefined;
}
