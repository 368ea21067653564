import * as z from 'zod';
import { ToolError } from '../../../protocol/result.ts';
import type { OpenRepository, Repository } from '../repository/repositories.ts';
import { commitOf, findCommit, recordsOf } from '../repository/revisions.ts';
import { type Merged, runMerging } from './merges.ts';

export const Stash = z.object({
  ref: z.string(),
  commit: z.string(),
  /** The commit that it was made on and, if it holds untracked files, a third parent with those. */
  parents: z.array(z.string()),
  message: z.string(),
  createdAt: z.number(),
});
export type Stash = z.infer<typeof Stash>;

export async function listStashes({ git }: Repository): Promise<Stash[]> {
  const fields = await git.fields(['stash', 'list', '-z', '--format=%H%x00%P%x00%ct%x00%gs']);
  return recordsOf(fields, 4).map(([commit = '', parents = '', seconds, message = ''], at) => ({
    ref: `stash@{${at}}`,
    commit,
    parents: parents.split(' '),
    message,
    createdAt: Number(seconds) * 1000,
  }));
}

/** Positions shift as stashes come and go, so a stash can be named by its commit too. */
async function refOf(repository: Repository, name: string): Promise<Stash> {
  const stash = (await listStashes(repository)).find(({ ref, commit }) => name === ref || name === commit);
  if (!stash) throw new ToolError('NOT_FOUND', `There is no stash ${name}.`);
  return stash;
}

export async function createStash(
  { git, loud, prefix, ownData }: OpenRepository,
  message: string | undefined,
): Promise<string> {
  await commitOf(git, 'HEAD');
  const before = await findCommit(git, 'refs/stash');
  const scope = ownData ? ['--', '.', `:(exclude,literal)${ownData}`] : prefix ? ['--', '.'] : [];
  const named = message ? [`--message=${message}`] : [];
  await loud.run(['stash', 'push', '--quiet', '--include-untracked', ...named, ...scope]);
  const commit = await findCommit(git, 'refs/stash');
  if (commit === undefined || commit === before) throw new ToolError('NOT_FOUND', 'There are no changes to stash.');
  return commit;
}

/** Git keeps a stash that met conflicts, even when asked to drop it. */
export async function applyStash(repository: OpenRepository, name: string, keep: boolean): Promise<Merged> {
  return runMerging(repository, ['stash', keep ? 'apply' : 'pop', '--quiet', (await refOf(repository, name)).ref]);
}

export async function dropStash(repository: OpenRepository, name: string): Promise<string> {
  const { ref, commit } = await refOf(repository, name);
  await repository.user.run(['stash', 'drop', '--quiet', ref]);
  return commit;
}
