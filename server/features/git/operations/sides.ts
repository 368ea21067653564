import { createHash } from 'node:crypto';
import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { INDEX, NOTHING, OURS, THEIRS, WORKING_TREE } from '../../../protocol/git/git.ts';
import { ToolError } from '../../../protocol/result.ts';
import { type Content, describeSubmodule, MAX_DIFF_BYTES, readObject } from '../../checkpoint/index.ts';
import type { Repository } from '../repository/repositories.ts';
import { commitOf, findCommit } from '../repository/revisions.ts';

const STAGES: Record<string, number> = { [INDEX]: 0, [OURS]: 2, [THEIRS]: 3 };

/** A link reads as its target's name, as git stores it. */
export async function readWorkingFile({ path: root, git }: Repository, path: string): Promise<Content> {
  const absolute = join(root, path);
  const stats = await lstat(absolute).catch(() => undefined);
  if (stats?.isSymbolicLink()) return readlink(absolute, 'buffer');
  if (stats?.isFile()) return stats.size > MAX_DIFF_BYTES ? { size: stats.size } : readFile(absolute);
  if (!stats?.isDirectory()) return null;
  const commit = await findCommit(git.with({ env: { GIT_DIR: join(absolute, '.git') } }), 'HEAD');
  return commit ? describeSubmodule(commit) : null;
}

/** A file as a commit, the index, one side of a conflict or the working tree has it. */
export async function readVersion(repository: Repository, revision: string, path: string): Promise<Content> {
  const { git, prefix } = repository;
  if (revision === WORKING_TREE) return readWorkingFile(repository, path);
  if (revision === NOTHING) return null;
  if (Object.hasOwn(STAGES, revision)) return readObject(git, `:${STAGES[revision]}:${prefix}${path}`);
  const commit = await (revision === 'HEAD' ? findCommit : commitOf)(git, revision);
  return commit ? readObject(git, `${commit}:${prefix}${path}`) : null;
}

export function versionOf(...contents: Content[]): string {
  const hash = createHash('sha256');
  for (const content of contents)
    hash.update(Buffer.isBuffer(content) ? content : JSON.stringify(content)).update('\0');
  return hash.digest('hex').slice(0, 16);
}

export function checkVersion(path: string, expected: string | undefined, ...contents: Content[]): void {
  if (expected !== undefined && expected !== versionOf(...contents))
    throw new ToolError('CONFLICT', `${path} has changed since that diff was made. Look at it again, then retry.`);
}
