import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Repository } from '../repository/repositories.ts';
import { readStatus } from '../repository/status.ts';
import { type Copied, changedIgnored } from './ignored-files.ts';

/** What removing a worktree would take for good. */
export const Losses = z.object({
  uncommitted: z.array(z.string()),
  ignored: z.array(z.string()),
  /** Commits that no branch or tag holds. */
  commits: z.array(z.string()),
  /** Their repositories go with the worktree, with any work that was not pushed. */
  submodules: z.array(z.string()),
  /** Stands for exactly this list. Null when nothing would be lost. */
  confirmation: z.string().nullable(),
});
export type Losses = z.infer<typeof Losses>;

const MAX_NAMED = 30;

export const NO_LOSSES: Losses = { uncommitted: [], ignored: [], commits: [], submodules: [], confirmation: null };

export async function findLosses(
  tree: Omit<Repository, 'projectId'>,
  copied: Copied,
  unsaved: string[],
): Promise<Losses> {
  const { git, root, gitFolder } = tree;
  const [{ files }, ignored, commits, submodules, entries] = await Promise.all([
    readStatus(tree),
    changedIgnored(git, root, copied),
    git.fields([
      'log',
      '-z',
      '--format=%h %s',
      '--ignore-missing',
      'HEAD',
      '--not',
      '--branches',
      '--tags',
      '--remotes',
      '--',
    ]),
    readdir(join(gitFolder, 'modules')).catch(() => []),
    git.fields(['ls-files', '-v', '-z']),
  ]);
  // The status is blind to files marked assume-unchanged or skip-worktree.
  const unwatched = entries
    .filter((entry) => /^[a-zS] /.test(entry))
    .map((entry) => entry.slice(2))
    .filter((path) => existsSync(join(root, path)));
  const lists = {
    uncommitted: [...new Set([...files.map(({ path }) => path), ...unwatched, ...unsaved])],
    ignored,
    commits,
    submodules,
  };
  const isEmpty = Object.values(lists).every((list) => list.length === 0);
  const confirmation = createHash('sha256').update(JSON.stringify(lists)).digest('hex').slice(0, 10);
  return { ...lists, confirmation: isEmpty ? null : confirmation };
}

export function describeLosses({ uncommitted, ignored, commits, submodules }: Losses): string {
  const groups = {
    Uncommitted: uncommitted,
    Ignored: ignored,
    'Commits on no branch': commits,
    Submodules: submodules,
  };
  return Object.entries(groups)
    .filter(([, list]) => list.length > 0)
    .map(([title, list]) => {
      const rest = list.length - MAX_NAMED;
      return `${title}: ${list.slice(0, MAX_NAMED).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
    })
    .join('\n');
}
