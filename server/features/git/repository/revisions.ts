import { ToolError } from '../../../protocol/result.ts';
import type { Git } from '../../checkpoint/index.ts';

/** Only ever a commit: a name such as `HEAD:.env` would show a file under no path, past every check on paths. */
export async function findCommit(git: Git, name: string): Promise<string | undefined> {
  if (/^[-^]|:/.test(name)) return undefined;
  return git.ask(['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
}

export async function commitOf(git: Git, name: string): Promise<string> {
  const commit = await findCommit(git, name);
  if (commit) return commit;
  const message =
    name === 'HEAD' ? 'The branch has no commits yet. Make one first.' : `There is no branch, tag or commit "${name}".`;
  throw new ToolError('NOT_FOUND', message);
}

/** What a first commit is compared with. Its id depends on the repository's hash function. */
export function emptyTree(git: Git): Promise<string> {
  return git.text(['hash-object', '-t', 'tree', '--stdin']);
}

export async function checkBranchName(git: Git, name: string): Promise<void> {
  const isValid = !name.startsWith('-') && (await git.ask(['check-ref-format', '--branch', name])) === name;
  if (isValid) return;
  throw new ToolError(
    'VALIDATION_ERROR',
    `"${name}" cannot be a branch's name. Leave out spaces, a leading dash, two dots in a row, and ~ ^ : ? * [ \\.`,
  );
}

/** Splits fields into records of the same length. */
export function recordsOf(fields: readonly string[], length: number): string[][] {
  return Array.from({ length: Math.floor(fields.length / length) }, (_, at) =>
    fields.slice(at * length, (at + 1) * length),
  );
}
