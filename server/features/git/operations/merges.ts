import { conflictsIn, type Resolution, resolveConflicts } from '../../../protocol/git/conflicts.ts';
import { OURS, THEIRS } from '../../../protocol/git/git.ts';
import { ToolError } from '../../../protocol/result.ts';
import { type Checkpoints, failureOfGit, literal, removeFiles } from '../../checkpoint/index.ts';
import type { OpenRepository, Repository } from '../repository/repositories.ts';
import { commitOf } from '../repository/revisions.ts';
import { operationIn } from '../repository/status.ts';
import { outputOf } from './commits.ts';
import { refuseIgnoredLoss } from './ignored-loss.ts';
import { checkVersion, readVersion, readWorkingFile } from './sides.ts';
import { addToIndex, protect } from './staging.ts';

export const MERGE = ['merge', '--no-edit', '--no-stat', '--no-overwrite-ignore'];

export interface Merged {
  /** Files to resolve before the operation can continue. */
  conflicts: string[];
  output: string;
}

/** Relative to the project, so one outside its folder starts with `../`. */
export async function unmergedPaths({ git }: Repository): Promise<string[]> {
  const entries = await git.fields(['ls-files', '--unmerged', '-z', '--', ':/']);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

/** Runs a command for which conflicts are an outcome, not a failure. */
export async function runMerging(repository: OpenRepository, args: string[]): Promise<Merged> {
  const open = await unmergedPaths(repository);
  if (open.length > 0) throw new ToolError('CONFLICT', `Resolve the conflicts first: ${open.slice(0, 10).join(', ')}.`);
  const result = await repository.loud.attempt(args);
  const conflicts = await unmergedPaths(repository);
  if (result.exitCode !== 0 && conflicts.length === 0) throw failureOfGit(args[0] ?? '', outputOf(result));
  return { conflicts, output: outputOf(result) };
}

export async function merge(repository: OpenRepository, ref: string): Promise<Merged> {
  await refuseIgnoredLoss(repository, await commitOf(repository.git, ref), 'merge');
  return runMerging(repository, [...MERGE, ref]);
}

function operationOf({ gitFolder }: Repository): string {
  const operation = operationIn(gitFolder);
  if (!operation) throw new ToolError('NOT_FOUND', 'No merge, rebase, cherry-pick or revert is under way.');
  return operation;
}

export async function continueOperation(repository: OpenRepository): Promise<Merged> {
  return runMerging(repository, [operationOf(repository), '--continue']);
}

export async function abortOperation(checkpoints: Checkpoints, repository: OpenRepository): Promise<string> {
  const operation = operationOf(repository);
  const undoCheckpointId = await protect(checkpoints, repository, {
    label: `Before aborting the ${operation}`,
    paths: [],
  });
  await repository.loud.run([operation, '--abort']);
  return undoCheckpointId;
}

/** Settles one of a file's conflicts, or all. The file is staged once it has none left. */
export async function resolve(
  checkpoints: Checkpoints,
  repository: OpenRepository,
  choice: { path: string; take: Resolution | 'file'; line?: number | undefined; version?: string | undefined },
): Promise<{ remaining: number }> {
  const { path, take, line, version } = choice;
  if (!(await unmergedPaths(repository)).includes(path)) throw new ToolError('NOT_FOUND', `${path} has no conflict.`);
  const content = await readWorkingFile(repository, path);
  checkVersion(path, version, null, content);
  const text = Buffer.isBuffer(content) ? content.toString('latin1') : '';
  const conflicts = conflictsIn(text);
  if (line !== undefined && !conflicts.some((each) => each.line === line))
    throw new ToolError('NOT_FOUND', `No conflict of ${path} starts at line ${line}.`);
  if (take !== 'file') {
    if (conflicts.length === 0 && take === 'both')
      throw new ToolError('VALIDATION_ERROR', `${path} has no conflict markers, so take one side or the other.`);
    await protect(checkpoints, repository, { label: `Before resolving ${path}`, paths: [] });
    if (conflicts.length > 0) {
      await repository.write(path, Buffer.from(resolveConflicts(text, take, line), 'latin1'), 'Resolve conflict');
      if (line !== undefined && conflicts.length > 1) return { remaining: conflicts.length - 1 };
    } else if ((await readVersion(repository, take === 'ours' ? OURS : THEIRS, path)) === null) {
      await removeFiles(repository.path, [path]);
    } else await repository.user.run(['checkout', `--${take}`, '--', literal(path)]);
  }
  await addToIndex(repository, [path]);
  return { remaining: 0 };
}
