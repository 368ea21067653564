import type { FileChange, Patch } from '../../../protocol/files/versions.ts';
import { ToolError } from '../../../protocol/result.ts';
import { literal, readPatch } from '../../checkpoint/index.ts';
import { isOwnData, type Repository } from '../repository/repositories.ts';
import { commitOf } from '../repository/revisions.ts';

export interface ChangesQuery {
  staged?: boolean;
  from?: string | undefined;
  to?: string | undefined;
  paths?: string[] | undefined;
}

export function readProjectPatch(
  repository: Repository,
  range: string[],
  paths: string[] | undefined,
  mayRead: (path: string) => boolean,
): Promise<Patch> {
  return readPatch(repository.git, range, paths, (path) => !isOwnData(repository, path) && mayRead(path));
}

/** A diff of the files on disk names the untracked ones too. */
export async function readChanges(
  repository: Repository,
  { staged = false, from, to, paths }: ChangesQuery,
  mayRead: (path: string) => boolean,
): Promise<Patch> {
  const { git } = repository;
  if (to !== undefined && (staged || from === undefined))
    throw new ToolError('VALIDATION_ERROR', '`to` needs `from`, and does not go with `staged`.');
  const commits = await Promise.all([from, to].flatMap((name) => (name === undefined ? [] : [commitOf(git, name)])));
  const [patch, untracked] = await Promise.all([
    readProjectPatch(repository, [...(staged ? ['--cached'] : []), ...commits], paths, mayRead),
    staged || to !== undefined
      ? []
      : git.fields(['ls-files', '-z', '--others', '--exclude-standard', '--', ...(paths ?? []).map(literal)]),
  ]);
  return {
    ...patch,
    files: [
      ...patch.files,
      ...untracked
        .filter((path) => !isOwnData(repository, path))
        .map((path): FileChange => ({ path, change: 'untracked' })),
    ],
  };
}
