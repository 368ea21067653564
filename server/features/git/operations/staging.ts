import { conflictsIn } from '../../../protocol/git/conflicts.ts';
import type { GitFile } from '../../../protocol/git/git.ts';
import { ToolError } from '../../../protocol/result.ts';
import { type Checkpoints, nearestIn, nulEnded, removeFiles } from '../../checkpoint/index.ts';
import type { OpenRepository } from '../repository/repositories.ts';
import { recordsOf } from '../repository/revisions.ts';
import { filesUnder, readStatus } from '../repository/status.ts';
import { readWorkingFile } from './sides.ts';

export interface Discarded {
  undoCheckpointId: string;
  paths: string[];
}

function pathsOf(files: readonly GitFile[]): string[] {
  return files.map(({ path }) => path);
}

/** A conflict or a nested repository is staged only by name, never along with its folder. */
export function stageable(files: readonly GitFile[], paths: readonly string[] | undefined): GitFile[] {
  const named = new Set(paths);
  return filesUnder(files, 'unstaged', paths).filter(({ path, conflict, unstaged, isRepository }) =>
    conflict || (isRepository && unstaged === 'untracked') ? named.has(path) : unstaged,
  );
}

export function unstageable(files: readonly GitFile[], paths: readonly string[] | undefined): GitFile[] {
  return filesUnder(files, 'staged', paths).filter(({ staged }) => staged);
}

export function discardable(files: readonly GitFile[], paths: readonly string[] | undefined): GitFile[] {
  return filesUnder(files, 'unstaged', paths).filter(({ unstaged, isRepository }) => unstaged && !isRepository);
}

/** Gives each file to a command that reads exact names, which stays quick where thousands of pathspecs do not. */
async function forEach({ user }: OpenRepository, command: string[], paths: readonly string[]): Promise<void> {
  if (paths.length > 0) await user.run([...command, '-z', '--stdin'], { input: nulEnded(paths) });
}

export async function addToIndex(repository: OpenRepository, paths: readonly string[]): Promise<void> {
  await forEach(repository, ['update-index', '--add', '--remove', '--replace'], paths);
}

export async function stage(repository: OpenRepository, files: readonly GitFile[]): Promise<string[]> {
  for (const { path } of files.filter(({ conflict }) => conflict)) {
    const content = await readWorkingFile(repository, path);
    if (Buffer.isBuffer(content) && conflictsIn(content.toString('latin1')).length > 0)
      throw new ToolError('CONFLICT', `${path} still has conflict markers. Resolve them first.`);
  }
  const gone = files.flatMap(({ path, oldPath, unstaged }) => {
    if (unstaged === 'renamed' && oldPath) return [oldPath];
    return unstaged === 'deleted' ? [path] : [];
  });
  await forEach(repository, ['update-index', '--force-remove'], gone);
  await addToIndex(repository, pathsOf(files.filter(({ unstaged }) => unstaged !== 'deleted')));
  return pathsOf(files);
}

export async function stageAll(repository: OpenRepository): Promise<void> {
  await stage(repository, stageable((await readStatus(repository)).files, undefined));
}

/** Puts back the last commit's entries. `git reset` would compare every file with every pathspec. */
export async function unstage({ user, git, prefix }: OpenRepository, files: readonly GitFile[]): Promise<string[]> {
  if (files.length === 0) return [];
  const names = new Set(files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path])));
  const fields = await git.fields(['diff', '--cached', '--raw', '-z', '--no-abbrev', '--no-renames', '--relative']);
  const entries = recordsOf(fields, 2).flatMap(([change = '', path = '']) => {
    const [mode, , objectId] = change.slice(1).split(' ');
    return names.has(path) ? [`${mode} ${objectId}\t${prefix}${path}`] : [];
  });
  await user.run(['update-index', '-z', '--index-info'], { input: nulEnded(entries) });
  await user.run(['update-index', '-q', '--unmerged', '--refresh']);
  return pathsOf(files);
}

/** Takes the checkpoint that undoes a change to these files, and refuses if it would not hold them all. */
export async function protect(
  checkpoints: Checkpoints,
  { projectId, git }: OpenRepository,
  { label, paths, force = false }: { label: string; paths: readonly string[]; force?: boolean },
): Promise<string> {
  const { checkpointId, skipped } = await checkpoints.create(projectId, { label, signal: git.options.signal });
  const unsaved = new Set(skipped.map(({ path }) => path));
  const atRisk = force ? [] : paths.filter((path) => nearestIn(unsaved, path) !== undefined);
  if (atRisk.length === 0) return checkpointId;
  throw new ToolError(
    'LIMIT_EXCEEDED',
    `No checkpoint can hold ${atRisk.slice(0, 10).join(', ')}, so this could not be undone. Nothing was changed. Raise checkpoints.maxFileMiB, or force it.`,
  );
}

/** Puts files back as the index has them, and deletes untracked ones. */
export async function discard(
  checkpoints: Checkpoints,
  repository: OpenRepository,
  files: readonly GitFile[],
  force: boolean,
): Promise<Discarded> {
  if (files.length === 0)
    throw new ToolError('NOT_FOUND', 'There is no unstaged change to discard there. Unstage staged changes first.');
  const paths = pathsOf(files);
  const label = `Before discarding ${paths.length === 1 ? paths[0] : `${paths.length} files`}`;
  const undoCheckpointId = await protect(checkpoints, repository, { label, paths, force });
  const having = (...changes: GitFile['unstaged'][]): GitFile[] =>
    files.filter(({ unstaged }) => changes.includes(unstaged));
  const movedFrom = having('renamed').flatMap(({ oldPath }) => oldPath ?? []);
  await forEach(repository, ['update-index', '--force-remove'], pathsOf(having('added', 'renamed')));
  await forEach(repository, ['checkout-index', '--index', '--force'], pathsOf(having('modified')));
  await removeFiles(repository.path, pathsOf(having('untracked', 'added', 'renamed')));
  // Not forced: a folder of ignored files may stand where the deleted file was.
  await forEach(repository, ['checkout-index', '--index'], [...pathsOf(having('deleted')), ...movedFrom]);
  return { undoCheckpointId, paths: [...paths, ...movedFrom] };
}
