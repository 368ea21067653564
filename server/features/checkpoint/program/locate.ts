import { devNull } from 'node:os';
import { resolve } from 'node:path';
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

/** The repository whose working tree holds git's folder, if there is one. */
export async function locate(git: Git): Promise<Location | undefined> {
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
