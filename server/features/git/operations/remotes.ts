import { mkdir, readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ToolError } from '../../../protocol/result.ts';
import type { Actor, OpenRepository, Repositories, Repository } from '../repository/repositories.ts';
import { commitOf } from '../repository/revisions.ts';
import { outputOf } from './commits.ts';

/** Only a remote that the repository already has, so that no caller can send it to an address of their own. */
async function remoteOf({ git }: Repository, wanted: string | undefined): Promise<string> {
  const remotes = (await git.text(['remote'])).split('\n').filter(Boolean);
  const remote = wanted ?? (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (remote === undefined)
    throw new ToolError('NOT_FOUND', 'The repository has no remote. Add one with git_remote_add.');
  if (remotes.includes(remote)) return remote;
  throw new ToolError('NOT_FOUND', `There is no remote "${remote}". The remotes are: ${remotes.join(', ') || 'none'}.`);
}

export async function trackingOf({ git }: Repository): Promise<{ branch: string; remote: string | undefined }> {
  const branch = await git.text(['branch', '--show-current']);
  if (branch === '') throw new ToolError('CONFLICT', 'HEAD is detached. Switch to a branch, or create one here.');
  return { branch, remote: await git.ask(['config', `branch.${branch}.remote`]) };
}

export async function fetch(repository: OpenRepository, wanted: string | undefined): Promise<string> {
  const remote = await remoteOf(repository, wanted);
  return outputOf(await repository.loud.run(['fetch', '--progress', ...(wanted ? ['--', remote] : ['--all'])]));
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
