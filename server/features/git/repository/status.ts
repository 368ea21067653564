import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Change,
  describeHead,
  type GitFile,
  type Head,
  markOf,
  type Operation,
} from '../../../protocol/git/git.ts';
import { ToolError } from '../../../protocol/result.ts';
import { changeOf, nearestIn } from '../../checkpoint/index.ts';
import { isOwnData, type Repository } from './repositories.ts';

export interface Status extends Head {
  files: GitFile[];
}

const CONFLICTS: Record<string, string> = {
  UU: 'both modified',
  AA: 'both added',
  DD: 'both deleted',
  AU: 'added by us',
  UA: 'added by them',
  DU: 'deleted by us',
  UD: 'deleted by them',
};
/** How many fields come before the path, by the kind of line. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 };
const OPERATION_FILES: [string, Operation][] = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

function changeIn(letter: string | undefined): Change | null {
  return letter === undefined || letter === '.' ? null : changeOf(letter);
}

/** Reads `git status --porcelain=v2 -z`, whose paths start at the repository's top. */
export function parseStatus(lines: readonly string[], prefix: string): Omit<Status, 'operation' | 'preparedMessage'> {
  const headers = new Map<string, string>();
  const files = new Map<string, GitFile>();
  for (let at = 0; at < lines.length; at++) {
    const words = lines[at]?.split(' ') ?? [];
    const [kind = '', code = '', submodule = ''] = words;
    if (kind === '#') {
      headers.set(code, words.slice(2).join(' '));
      continue;
    }
    const name = words.slice(FIELDS_BEFORE_PATH[kind]).join(' ').slice(prefix.length);
    const path = name.replace(/\/$/, '');
    const file: GitFile = { path, staged: null, unstaged: null };
    // A file that was taken out of the index but is still on disk has two lines.
    if (kind === '?') Object.assign(file, files.get(path), { unstaged: 'untracked' });
    else if (kind === 'u') file.conflict = CONFLICTS[code];
    else Object.assign(file, { staged: changeIn(code[0]), unstaged: changeIn(code[1]) });
    if (kind === '2') file.oldPath = lines[++at]?.slice(prefix.length);
    if (kind === '?' ? name !== path : submodule[0] === 'S') file.isRepository = true;
    if (path !== '') files.set(path, file);
  }
  const [branch, commit] = [headers.get('branch.head'), headers.get('branch.oid')];
  const [ahead = 0, behind = 0] = headers.get('branch.ab')?.match(/\d+/g)?.map(Number) ?? [];
  return {
    branch: branch === '(detached)' ? null : (branch ?? null),
    commit: commit === '(initial)' ? null : (commit ?? null),
    upstream: headers.get('branch.upstream') ?? null,
    ahead,
    behind,
    stashes: Number(headers.get('stash') ?? 0),
    files: [...files.values()],
  };
}

export function operationIn(gitFolder: string): Operation | null {
  return OPERATION_FILES.find(([file]) => existsSync(join(gitFolder, file)))?.[1] ?? null;
}

/** Changes inside a submodule are left out: finding them would run the programs that its own config names. */
export async function readStatus(repository: Omit<Repository, 'projectId'>): Promise<Status> {
  const { git, prefix, gitFolder } = repository;
  const lines = await git.fields([
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--show-stash',
    '--untracked-files=all',
    '--find-renames',
    '--ignore-submodules=dirty',
    ...(prefix ? ['--', '.'] : []),
  ]);
  const operation = operationIn(gitFolder);
  const prepared = operation ? await readFile(join(gitFolder, 'MERGE_MSG'), 'utf8').catch(() => '') : '';
  const status = parseStatus(lines, prefix);
  return {
    ...status,
    files: status.files.filter(({ path }) => !isOwnData(repository, path)),
    operation,
    preparedMessage: prepared.replace(/^#.*\n?/gm, '').trim(),
  };
}

/**
 * The changed files at or under these paths. Each path must have some, so that a typing slip does not pass for success.
 * A file's old name chooses it only on the side that holds the rename, since another file may have that name by now.
 */
export function filesUnder(
  files: readonly GitFile[],
  side: 'staged' | 'unstaged',
  paths: readonly string[] = [''],
): GitFile[] {
  const wanted = new Set(paths);
  const unused = new Set(paths.filter((path) => path !== ''));
  const chosen = files.filter(({ path, oldPath, [side]: change }) => {
    const [match, oldMatch] = [nearestIn(wanted, path), oldPath && nearestIn(wanted, oldPath)];
    for (const first of [match, oldMatch])
      for (let above = first; above; above = nearestIn(unused, above)) unused.delete(above);
    return match !== undefined || (change === 'renamed' && oldMatch !== undefined);
  });
  const unreadable = chosen.find(({ path }) => path.includes('\ufffd'));
  if (unreadable)
    throw new ToolError(
      'VALIDATION_ERROR',
      `The name ${unreadable.path} is not valid UTF-8. Rename the file, or use git in a terminal.`,
    );
  const [missing] = unused;
  if (missing !== undefined)
    throw new ToolError('NOT_FOUND', `Git sees no change in ${missing}. It may be ignored, or misspelt.`);
  return chosen;
}

export function summarise(status: Status, changedFiles = status.files.length): string {
  const { upstream, ahead, behind, operation, commit } = status;
  return [
    `On ${describeHead(status)}`,
    commit === null && 'no commits yet',
    upstream && ahead + behind > 0 && `${ahead} ahead of and ${behind} behind ${upstream}`,
    operation && `${operation} under way`,
    changedFiles === 0 ? 'clean' : `${changedFiles} changed ${changedFiles === 1 ? 'file' : 'files'}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeFile(file: GitFile): string {
  const staged = file.staged && (file.unstaged ? 'partly staged' : 'staged');
  const note = file.conflict ?? staged;
  return `${markOf(file).letter} ${file.oldPath ? `${file.oldPath} -> ` : ''}${file.path}${note ? ` (${note})` : ''}`;
}
