import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ToolError } from '../../../protocol/result.ts';
import type { OpenRepository, Repository } from '../repository/repositories.ts';
import { findCommit } from '../repository/revisions.ts';
import { refuseIgnoredLoss } from './ignored-loss.ts';
import { MERGE, type Merged, runMerging } from './merges.ts';
import { trackingOf } from './remotes.ts';

function settingOf({ git }: Repository, key: string): Promise<string | undefined> {
  return git.ask(['config', '--type=bool-or-str', key]);
}

/** The commit that the branch's upstream is at now. */
async function fetchUpstream({ loud, gitFolder }: OpenRepository, branch: string, remote: string): Promise<string> {
  await loud.run(['fetch', '--progress', '--', remote]);
  // The other lines say `not-for-merge` between the tabs.
  const commit = /^(\w+)\t\t/m.exec(await readFile(join(gitFolder, 'FETCH_HEAD'), 'utf8'))?.[1];
  if (commit) return commit;
  throw new ToolError('NOT_FOUND', `The branch that ${branch} tracks is no longer on ${remote}.`);
}

/** The command of a pull that rebases. `forkPoint` tells the branch's own commits from those that the upstream dropped. */
async function rebasing(
  repository: Repository,
  commit: string,
  forkPoint: string | undefined,
  keepsMerges: boolean,
): Promise<string[]> {
  const { git } = repository;
  const [head, base] = await Promise.all([findCommit(git, 'HEAD'), git.ask(['merge-base', 'HEAD', commit])]);
  const wasRewritten = forkPoint !== undefined && (await git.ask(['merge-base', forkPoint, commit])) !== forkPoint;
  if (base !== head && (base !== commit || wasRewritten))
    return [
      'rebase',
      '--no-stat',
      ...(keepsMerges ? ['--rebase-merges'] : []),
      '--onto',
      commit,
      wasRewritten ? forkPoint : commit,
    ];
  const stashes = (await settingOf(repository, 'rebase.autoStash')) === 'true';
  return [...MERGE, '--ff-only', ...(stashes ? ['--autostash'] : []), 'FETCH_HEAD'];
}

/** The steps of `git pull`, taken one by one, since it has no way to keep an ignored file from being overwritten. */
export async function pull(repository: OpenRepository, rebase: boolean | undefined): Promise<Merged> {
  const { git, loud } = repository;
  const { branch, remote } = await trackingOf(repository);
  if (!remote) throw new ToolError('NOT_FOUND', `${branch} tracks no remote branch. Push it first.`);
  const keys = [`branch.${branch}.rebase`, 'pull.rebase', 'pull.ff', 'submodule.recurse'];
  const [own, general, forward, recurses] = await Promise.all(keys.map((key) => settingOf(repository, key)));
  const habit = own ?? general ?? 'false';
  const isForwardOnly = forward === 'only' && rebase === undefined;
  const rebases = !isForwardOnly && (rebase ?? habit !== 'false');
  const forkPoint = rebases ? await git.ask(['merge-base', '--fork-point', '@{upstream}', 'HEAD']) : undefined;
  const commit = await fetchUpstream(repository, branch, remote);
  const forwarding = isForwardOnly ? ['--ff-only'] : forward ? [forward === 'false' ? '--no-ff' : '--ff'] : [];
  const command = rebases
    ? await rebasing(repository, commit, forkPoint, habit.startsWith('m'))
    : [...MERGE, ...forwarding, 'FETCH_HEAD'];
  await refuseIgnoredLoss(repository, commit, command[0] === 'rebase' ? 'rebase' : 'merge');
  const merged = await runMerging(repository, command);
  if (merged.conflicts.length === 0 && recurses === 'true')
    await loud.run(['submodule', 'update', '--recursive', rebases ? '--rebase' : '--checkout']);
  return merged;
}
