import * as z from 'zod';
import { ToolError } from '../../../protocol/result.ts';
import type { OpenRepository, Repository } from '../repository/repositories.ts';
import { checkBranchName, commitOf, findCommit } from '../repository/revisions.ts';

export const Branch = z.object({
  name: z.string(),
  isRemote: z.boolean(),
  isCurrent: z.boolean(),
  commit: z.string(),
  subject: z.string(),
  committedAt: z.number(),
  upstream: z.string().nullable(),
});
export type Branch = z.infer<typeof Branch>;

const FORMAT = ['refname', 'symref', 'HEAD', 'objectname', 'committerdate:unix', 'upstream:short', 'subject']
  .map((field) => `%(${field})`)
  .join('%00');

/** Local branches, then remote ones, each with the newest first. */
export async function listBranches({ git }: Repository): Promise<Branch[]> {
  const text = await git.text([
    'for-each-ref',
    '--sort=-committerdate',
    `--format=${FORMAT}`,
    'refs/heads',
    'refs/remotes',
  ]);
  const branches = text.split('\n').flatMap((line): Branch[] => {
    const [ref = '', alias, head, commit = '', seconds, upstream, subject = ''] = line.split('\0');
    if (ref === '' || alias) return [];
    const name = ref.replace(/^refs\/\w+\//, '');
    const isRemote = ref.startsWith('refs/remotes/');
    const committedAt = Number(seconds) * 1000;
    return [{ name, isRemote, isCurrent: head === '*', commit, subject, committedAt, upstream: upstream || null }];
  });
  return branches.sort((a, b) => Number(a.isRemote) - Number(b.isRemote));
}

function shortNameOf(remoteBranch: string): string {
  return remoteBranch.replace(/^[^/]+\//, '');
}

/** The remote branch that a local one of this name would track. */
export function remoteBranchFor(branches: Branch[], localName: string): Branch | undefined {
  return branches.find(({ name, isRemote }) => isRemote && shortNameOf(name) === localName);
}

/** By default git replaces an ignored file, such as `.env`, that the other branch tracks. */
const SWITCH = ['switch', '--quiet', '--no-overwrite-ignore'];

export async function createBranch(
  { git, loud }: OpenRepository,
  { name, from, switchTo }: { name: string; from?: string | undefined; switchTo: boolean },
): Promise<void> {
  await checkBranchName(git, name);
  const start = from !== undefined || !switchTo ? [await commitOf(git, from ?? 'HEAD')] : [];
  await loud.run(switchTo ? [...SWITCH, '--create', name, ...start] : ['branch', name, ...start]);
}

/** A remote branch gets a local one that tracks it. A tag or a commit detaches HEAD. */
export async function switchTo(repository: OpenRepository, ref: string): Promise<void> {
  const { git, loud } = repository;
  const branches = await listBranches(repository);
  const remote = branches.find(({ name, isRemote }) => isRemote && name === ref) ?? remoteBranchFor(branches, ref);
  const local =
    branches.find(({ name, isRemote }) => !isRemote && name === ref) ??
    // Any branch that was started from a remote one has it as its upstream.
    branches.find(({ name, upstream }) => upstream === ref && name === shortNameOf(ref));
  if (local) await loud.run([...SWITCH, '--end-of-options', local.name]);
  else if (remote) await loud.run([...SWITCH, '--track', `refs/remotes/${remote.name}`]);
  else await loud.run([...SWITCH, '--detach', await commitOf(git, ref)]);
}

/** Resolves to the commit that the branch was at, from which it can be made again. */
export async function deleteBranch({ git, user }: OpenRepository, name: string, force: boolean): Promise<string> {
  const commit = await findCommit(git, `refs/heads/${name}`);
  if (!commit) throw new ToolError('NOT_FOUND', `There is no local branch "${name}".`);
  await user.run(['branch', force ? '-D' : '-d', '--', name]);
  return commit;
}
