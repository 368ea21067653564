import { stripVTControlCharacters } from 'node:util';
import { redactText } from '../../../core/index.ts';
import { type ErrorCode, ToolError } from '../../../protocol/result.ts';

const MAX_MESSAGE_LENGTH = 4000;

/** What git's words mean, and what to do about it. The first match wins. */
const CAUSES: [RegExp, ErrorCode, string][] = [
  [
    /Unable to create '.*\.lock': File exists/,
    'CONFLICT',
    'Another git process holds a lock on the repository. Wait for it; if none is running, delete the lock file.',
  ],
  [
    /Please tell me who you are|unable to auto-detect email|empty ident name|no (email|name) was given/,
    'TOOL_FAILED',
    'Git has no identity to commit with. Set user.name and user.email with `git config --global`.',
  ],
  [
    /No space left on device|Out of diskspace|unable to write file|couldn't write '/,
    'TOOL_FAILED',
    'Git could not write a file, as when the disk is full. Free some space, then retry.',
  ],
  [/detected dubious ownership/, 'PERMISSION_DENIED', 'The repository belongs to another user, so git distrusts it.'],
  [/would be overwritten by/, 'CONFLICT', 'That would overwrite local changes. Commit, stash or move them first.'],
  [/is not fully merged/, 'CONFLICT', 'The branch has commits that are not merged. Force the deletion to lose them.'],
  [
    /\[rejected\].*\((fetch first|non-fast-forward|stale info)\)/,
    'CONFLICT',
    'The remote has newer commits. Pull first.',
  ],
  [/unmerged files|resolve your current index first/, 'CONFLICT', 'Resolve the conflicts first.'],
  [
    /Authentication failed|Permission denied \(publickey|could not read (Username|Password)/,
    'TOOL_FAILED',
    'The remote did not get credentials that it accepts.',
  ],
  [
    /failed to sign the data/,
    'TOOL_FAILED',
    'Git could not sign the commit. Check the signing key and its passphrase.',
  ],
  [/lazy fetching disabled|from promisor remote/, 'NOT_FOUND', 'This partial clone has not downloaded that version.'],
  [/already exists|is already (checked out|used by worktree)/, 'CONFLICT', ''],
];

/** What a terminal would be left showing: no progress lines that were drawn over, and no colours. */
export function settledText(output: string): string {
  return stripVTControlCharacters(output)
    .split(/\r?\n/)
    .map((line) => line.slice(line.lastIndexOf('\r') + 1))
    .join('\n')
    .trim();
}

export function failureOfGit(command: string, output: string): ToolError {
  const said = redactText(settledText(output).slice(-MAX_MESSAGE_LENGTH));
  const [, code = 'TOOL_FAILED', cause] = CAUSES.find(([pattern]) => pattern.test(said)) ?? [];
  return new ToolError(code, `${cause || `git ${command} failed.`}\n${said}`.trim());
}

export function gitIsMissing(): ToolError {
  return new ToolError(
    'TOOL_FAILED',
    'Git is not installed, or not on the PATH. Install it from git-scm.com, then retry.',
  );
}
