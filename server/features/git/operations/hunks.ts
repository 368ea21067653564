import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Hunk, INDEX, WORKING_TREE } from '../../../protocol/git/git.ts';
import { ToolError } from '../../../protocol/result.ts';
import { type Checkpoints, type Content, literal, nulEnded } from '../../checkpoint/index.ts';
import type { OpenRepository } from '../repository/repositories.ts';
import { checkVersion, readVersion } from './sides.ts';
import { reversed, splice } from './splice.ts';
import { type Discarded, protect } from './staging.ts';

export interface HunkChoice {
  path: string;
  /** The name in the last commit, after a staged rename. */
  oldPath?: string | undefined;
  hunks: Hunk[];
  version?: string | undefined;
}

function refuse(path: string, reason: string): ToolError {
  return new ToolError('VALIDATION_ERROR', `${path} ${reason}, so it can only be handled whole.`);
}

function bytesOf(path: string, content: Content): Buffer {
  if (content === null) return Buffer.alloc(0);
  if (!Buffer.isBuffer(content)) throw refuse(path, 'is too large for a diff');
  if (content.includes(0)) throw refuse(path, 'is binary to git');
  if (/\r(?!\n)/.test(content.toString('latin1'))) throw refuse(path, 'has a line break that git does not count');
  return content;
}

/** Both sides of the diff that the hunks were chosen from, and the mode of the file's entry. */
async function readPair(
  repository: OpenRepository,
  { path, oldPath = path, version }: HunkChoice,
  [from, to]: [string, string],
): Promise<{ before: Buffer; after: Buffer; mode: string }> {
  const { git } = repository;
  const [before, after, [entry], [, , filter], stats] = await Promise.all([
    readVersion(repository, from, oldPath),
    readVersion(repository, to, path),
    git.fields(['ls-files', '--stage', '-z', '--', literal(path)]),
    git.fields(['check-attr', '-z', 'filter', '--', path]),
    lstat(join(repository.path, path)).catch(() => undefined),
  ]);
  checkVersion(path, version, before, after);
  const [mode = (stats?.mode ?? 0) & 0o100 ? '100755' : '100644', , stage = '0'] = entry?.split(/\s/) ?? [];
  if (!mode.startsWith('100') || (stats && !stats.isFile())) throw refuse(path, 'is not a plain file');
  if (stage !== '0') throw refuse(path, 'has a conflict');
  if (filter !== 'unspecified' && filter !== 'unset') throw refuse(path, `passes through the ${filter} filter`);
  return { before: bytesOf(path, before), after: bytesOf(path, after), mode };
}

async function writeEntry({ user, prefix }: OpenRepository, path: string, mode: string, input: Buffer): Promise<void> {
  const objectId = await user.text(['hash-object', '-w', '--no-filters', '--stdin'], { input });
  await user.run(['update-index', '-z', '--index-info'], {
    input: nulEnded([`${mode} ${objectId}\t${prefix}${path}`]),
  });
}

export async function stageHunks(repository: OpenRepository, choice: HunkChoice): Promise<void> {
  const { user } = repository;
  const { path, hunks } = choice;
  const { before, after, mode } = await readPair(repository, { ...choice, oldPath: path }, [INDEX, WORKING_TREE]);
  let source = after;
  // As in `git add`, line endings are converted unless the index already holds CRLF.
  if (!before.includes('\r\n')) {
    const objectId = await user.text(['hash-object', '-w', '--stdin', `--path=${path}`], { input: after });
    source = (await user.run(['cat-file', 'blob', objectId])).stdout;
  }
  await writeEntry(repository, path, mode, splice(before, source, hunks));
}

export async function unstageHunks(repository: OpenRepository, choice: HunkChoice): Promise<void> {
  const { before, after, mode } = await readPair(repository, choice, ['HEAD', INDEX]);
  await writeEntry(repository, choice.path, mode, splice(after, before, choice.hunks.map(reversed)));
}

export async function discardHunks(
  checkpoints: Checkpoints,
  repository: OpenRepository,
  choice: HunkChoice,
): Promise<Discarded> {
  const { path, hunks } = choice;
  const undoCheckpointId = await protect(checkpoints, repository, {
    label: `Before discarding lines of ${path}`,
    paths: [path],
  });
  const { before, after } = await readPair(repository, { ...choice, oldPath: path }, [INDEX, WORKING_TREE]);
  const endings = after.toString('latin1').match(/\r?\n/g) ?? [];
  const isMostlyCrlf = endings.filter(({ length }) => length === 2).length * 2 > endings.length;
  const needsCrlf = isMostlyCrlf && !before.includes('\r\n');
  const source = needsCrlf ? Buffer.from(before.toString('latin1').replaceAll('\n', '\r\n'), 'latin1') : before;
  await repository.write(path, splice(after, source, hunks.map(reversed)), 'Discard lines');
  return { undoCheckpointId, paths: [path] };
}
