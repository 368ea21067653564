import { mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ToolError } from '../../../protocol/result.ts';
import type { Actor, OpenRepository, Repositories, Repository } from '../repository/repositories.ts';
import { commitOf, findCommit } from '../repository/revisions.ts';
import { outputOf } from './commits.ts';
import { refuseIgnoredLoss } from './ignored-loss.ts';
import { type Merged, runMerging } from './merges.ts';

/** Only a remote that the repository already has, so that no caller can send it to an address of their own. */
async function remoteOf({ git }: Repository, wanted: string | undefined): Promise<string> {
  const remotes = (await git.text(['remote'])).split('\n').filter(Boolean);
  const remote = wanted ?? (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (remote === undefined)
    throw new ToolError('NOT_FOUND', 'The repository has no remote. Add one with git_remote_add.');
  if (remotes.includes(remote)) return remote;
  throw new ToolError('NOT_FOUND', `There is no remote "${remote}". The remotes are: ${remotes.join(', ') || 'none'}.`);
}

async function trackingOf({ git }: Repository): Promise<{ branch: string; remote: string | undefined }> {
  const branch = await git.text(['branch', '--show-current']);
  if (branch === '') throw new ToolError('CONFLICT', 'HEAD is detached. Switch to a branch, or create one here.');
  return { branch, remote: await git.ask(['config', `branch.${branch}.remote`]) };
}

export async function fetch(repository: OpenRepository, wanted: string | undefined): Promise<string> {
  const remote = await remoteOf(repository, wanted);
  return outputOf(await repository.loud.run(['fetch', '--progress', ...(wanted ? ['--', remote] : ['--all'])]));
}

/** The steps of `git pull`, taken one by one, since it has no way to keep an ignored file from being overwritten. */
export async function pull(repository: OpenRepository, rebase: boolean | undefined): Promise<Merged> {
  const { git, loud, gitFolder } = repository;
  const { branch, remote } = await trackingOf(repository);
  if (!remote) throw new ToolError('NOT_FOUND', `${branch} tracks no remote branch. Push it first.`);
  await loud.run(['fetch', '--progress', '--', remote]);
  // The other lines say `not-for-merge` between the tabs.
  const commit = /^(\w+)\t\t/m.exec(await readFile(join(gitFolder, 'FETCH_HEAD'), 'utf8'))?.[1];
  if (!commit) throw new ToolError('NOT_FOUND', `The branch that ${branch} tracks is no longer on ${remote}.`);
  const setting = (key: string): Promise<string | undefined> => git.ask(['config', '--type=bool-or-str', key]);
  const habit = (await setting(`branch.${branch}.rebase`)) ?? (await setting('pull.rebase')) ?? 'false';
  const forward = await setting('pull.ff');
  const isForwardOnly = forward === 'only' && rebase === undefined;
  const rebases = (rebase ?? habit !== 'false') && !isForwardOnly && (await findCommit(git, 'HEAD')) !== undefined;
  await refuseIgnoredLoss(repository, commit, rebases ? 'rebase' : 'merge');
  const forwarding = isForwardOnly ? ['--ff-only'] : forward ? [forward === 'false' ? '--no-ff' : '--ff'] : [];
  const merged = await runMerging(
    repository,
    rebases
      ? ['rebase', '--no-stat', '--fork-point', ...(/^m/.test(habit) ? ['--rebase-merges'] : [])]
      : ['merge', '--no-edit', '--no-stat', ...forwarding, 'FETCH_HEAD'],
  );
  if (merged.conflicts.length === 0 && (await setting('submodule.recurse')) === 'true')
    await loud.run(['submodule', 'update', '--recursive', rebases ? '--rebase' : '--checkout']);
  return merged;
}

export async function push(repository: OpenRepository, wanted: string | undefined, force: boolean): Promise<string> {
  const { remote } = await trackingOf(repository);
  await commitOf(repository.git, 'HEAD');
  const target =
    remote && !wanted ? [] : [...(remote ? [] : ['--set-upstream']), '--', await remoteOf(repository, wanted), 'HEAD'];
  // The lease alone would pass once a fetch has seen the commits that are about to be lost.
  const lease = force ? ['--force-with-lease', '--force-if-includes'] : [];
  return outputOf(await repository.loud.run(['push', '--progress', ...lease, ...target]));
}

export async function clone(repositories: Repositories, url: string, folder: string, actor: Actor): Promise<void> {
  const entries = await readdir(folder).catch(({ code }: NodeJS.ErrnoException) =>
    code === 'ENOENT' ? [] : undefined,
  );
  if (entries?.length !== 0) throw new ToolError('CONFLICT', `${folder} is not an empty folder. Choose a new one.`);
  await mkdir(dirname(folder), { recursive: true });
  await repositories.inFolder(dirname(folder), actor, ({ loud }) =>
    loud.run(['clone', '--progress', '--', url, folder]),
  );
}
