import { redactText } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { type GitResult, settledText } from '../../checkpoint/index.ts';
import type { OpenRepository, Repository } from '../repository/repositories.ts';
import { commitOf } from '../repository/revisions.ts';
import { operationIn } from '../repository/status.ts';

const MAX_OUTPUT_LENGTH = 8000;

/** The end of what git and its hooks said. */
export function outputOf({ stdout, stderr }: GitResult): string {
  const text = settledText(`${stderr}\n${stdout}`).replace(/^.*: +\d+% \(\d+\/\d+\).*\n?/gm, '');
  return redactText(text.slice(-MAX_OUTPUT_LENGTH));
}

/** Staged files, from the repository's top. */
function stagedPaths({ git }: Repository): Promise<string[]> {
  return git.fields([
    'diff',
    '--cached',
    '--name-only',
    '-z',
    '--no-renames',
    '--no-relative',
    '--ignore-submodules=dirty',
  ]);
}

export async function commit(
  repository: OpenRepository,
  {
    message,
    amend = false,
    wholeRepository = false,
  }: { message?: string | undefined; amend?: boolean; wholeRepository?: boolean },
): Promise<{ commit: string; output: string }> {
  const { git, loud, prefix, gitFolder } = repository;
  const isMerging = operationIn(gitFolder) === 'merge';
  if (!message?.trim() && !amend && !isMerging) throw new ToolError('VALIDATION_ERROR', 'A commit needs a message.');
  if (amend) await commitOf(git, 'HEAD');
  const staged = await stagedPaths(repository);
  if (staged.length === 0 && !amend && !isMerging)
    throw new ToolError('CONFLICT', 'Nothing is staged. Stage the changes to commit first.');
  const outside = staged.filter((path) => !path.startsWith(prefix)).length;
  if (outside > 0 && !wholeRepository && !isMerging) {
    throw new ToolError(
      'CONFLICT',
      `${outside} staged ${outside === 1 ? 'file lies' : 'files lie'} outside the project's folder, and would be committed too. Unstage that, or commit the whole repository.`,
    );
  }
  const source = message?.trim() ? ['--file=-'] : ['--no-edit', ...(amend ? [] : ['--cleanup=strip'])];
  const result = await loud.run(['commit', '--quiet', ...source, ...(amend ? ['--amend'] : [])], { input: message });
  return { commit: await commitOf(git, 'HEAD'), output: outputOf(result) };
}
