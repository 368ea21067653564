import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parentOf } from '../../../protocol/files/paths.ts';
import { ToolError } from '../../../protocol/result.ts';
import { nulEnded } from '../../checkpoint/index.ts';
import type { Repository } from '../repository/repositories.ts';
import { findCommit } from '../repository/revisions.ts';

/** Paths from the repository's root. */
function namesIn({ git }: Repository, commit: string, base: string | undefined, changes: string): Promise<string[]> {
  return git.fields(
    base
      ? ['diff-tree', '-r', '-z', '--name-only', `--diff-filter=${changes}`, base, commit]
      : ['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit],
  );
}

/** What stands where a new file is to go, or is a file where one of its folders is to be. */
function obstacleTo(root: string, path: string): string | undefined {
  let there = path;
  while (there !== '' && !existsSync(join(root, there))) there = parentOf(there);
  return there === path || !statSync(join(root, there)).isDirectory() ? there : undefined;
}

/**
 * Refuses to take in a commit that tracks a file which is ignored here, such as `.env`. Git would replace it without a
 * word, heeding `--no-overwrite-ignore` only in a fast-forward, and no checkpoint holds it.
 */
export async function refuseIgnoredLoss(
  repository: Repository,
  commit: string,
  how: 'merge' | 'rebase',
): Promise<void> {
  const { git, root } = repository;
  const incoming = await namesIn(repository, commit, await findCommit(git, 'HEAD'), 'A');
  let inTheWay = incoming.filter((path) => obstacleTo(root, path) !== undefined);
  if (inTheWay.length === 0) return;
  // A rebase first checks out all that the other side has. A merge brings only what that has changed.
  if (how === 'merge') {
    const changed = new Set(await namesIn(repository, commit, await git.ask(['merge-base', 'HEAD', commit]), 'AMT'));
    inTheWay = inTheWay.filter((path) => changed.has(path));
  }
  const input = nulEnded([...new Set(inTheWay.map((path) => `./${obstacleTo(root, path)}`))]);
  const { stdout } = await git.attempt(['check-ignore', '-z', '--stdin'], { input, cwd: root });
  const atRisk = String(stdout)
    .split('\0')
    .slice(0, -1)
    .map((path) => path.slice('./'.length));
  if (atRisk.length === 0) return;
  throw new ToolError(
    'CONFLICT',
    `This would overwrite your ignored ${atRisk.slice(0, 10).join(', ')}, which the other branch tracks. Move yours aside first.`,
  );
}
