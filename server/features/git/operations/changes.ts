import { ToolError } from '../../../protocol/result.ts';
import type { FileChange, Patch } from '../../../protocol/versions.ts';
import { literal, readPatch } from '../../checkpoint/index.ts';
import type { Repository } from '../repository/repositories.ts';
import { commitOf } from '../repository/revisions.ts';

export interface ChangesQuery {
  staged?: boolean;
  from?: string | undefined;
  to?: string | undefined;
  paths?: string[] | undefined;
}

/** A diff of the files on disk names the untracked ones too. */
export async function readChanges(
  { git }: Repository,
  { staged = false, from, to, paths }: ChangesQuery,
  mayRead: (path: string) => boolean,
): Promise<Patch> {
  if (to !== undefined && (staged || from === undefined))
    throw new ToolError('VALIDATION_ERROR', '`to` needs `from`, and does not go with `staged`.');
  const commits = await Promise.all([from, to].flatMap((name) => (name === undefined ? [] : [commitOf(git, name)])));
  const patch = await readPatch(git, [...(staged ? ['--cached'] : []), ...commits], paths, mayRead);
  if (staged || to !== undefined) return patch;
  const untracked = await git.fields([
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    '--',
    ...(paths ?? []).map(literal),
  ]);
  return { ...patch, files: [...patch.files, ...untracked.map((path): FileChange => ({ path, change: 'untracked' }))] };
}
