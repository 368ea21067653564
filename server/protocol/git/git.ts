import { parentOf } from '../files/paths.ts';

export const CHANGES = ['added', 'modified', 'deleted', 'renamed', 'untracked'] as const;
export type Change = (typeof CHANGES)[number];

export const OPERATIONS = ['merge', 'rebase', 'cherry-pick', 'revert', 'am'] as const;
export type Operation = (typeof OPERATIONS)[number];

/** More changed files than this are counted, but not listed. */
export const MAX_LISTED_FILES = 20_000;

/** A file that differs from the last commit. */
export interface GitFile {
  path: string;
  /** The name before a staged rename. */
  oldPath?: string | undefined;
  staged: Change | null;
  unstaged: Change | null;
  /** What each side did, as in "both modified". */
  conflict?: string | undefined;
  /** A submodule or a nested repository. */
  isRepository?: boolean | undefined;
}

/** The lines of a unified diff's `@@` header. Where a count is 0, its start is the line before. */
export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
}

/** Something that git or ssh asks the user. */
export interface GitPrompt {
  promptId: string;
  /** The command that asks, such as `git push`, and who started it. */
  origin: string;
  question: string;
  isSecret: boolean;
}

export interface Mark {
  letter: string;
  tone: 'added' | 'modified' | 'deleted' | 'conflict';
  label: string;
}

export const MARKS: Record<Change | 'conflict', Mark> = {
  added: { letter: 'A', tone: 'added', label: 'Added' },
  untracked: { letter: 'U', tone: 'added', label: 'Untracked' },
  modified: { letter: 'M', tone: 'modified', label: 'Modified' },
  renamed: { letter: 'R', tone: 'modified', label: 'Renamed' },
  deleted: { letter: 'D', tone: 'deleted', label: 'Deleted' },
  conflict: { letter: '!', tone: 'conflict', label: 'Conflict' },
};

export function markOf({ staged, unstaged, conflict }: GitFile): Mark {
  if (conflict) return MARKS.conflict;
  return MARKS[(unstaged === 'modified' ? staged : unstaged) ?? staged ?? 'modified'];
}

/** Each changed file's mark, and one without a letter for each folder above it. */
export function marksByPath(files: readonly GitFile[]): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  for (const file of files) {
    const mark = markOf(file);
    const tone = mark.tone === 'deleted' ? 'modified' : mark.tone;
    marks.set(file.path, mark);
    for (let folder = parentOf(file.path); folder !== ''; folder = parentOf(folder)) {
      const known = marks.get(folder)?.tone;
      if (known === tone || known === 'conflict' || (known && tone === 'added')) break;
      marks.set(folder, { letter: '', tone, label: 'Holds changes' });
    }
  }
  return marks;
}

export interface Head {
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Null before the first commit. */
  commit: string | null;
  upstream: string | null;
  ahead: number;
  behind: number;
  stashes: number;
  operation: Operation | null;
  /** The message that git prepared for the commit that ends the operation. */
  preparedMessage: string;
}

export type RepositoryState = { projectId: string } & (
  | { state: 'none' }
  | { state: 'failed'; error: string }
  | (Head & { state: 'ready'; changedFiles: number; indexWrittenAt: number })
);

/** What `git_read_sides` takes besides a commit. No ref's name can hold a colon. */
export const INDEX = ':index';
export const WORKING_TREE = ':working';
export const NOTHING = ':nothing';
export const OURS = ':ours';
export const THEIRS = ':theirs';

export function describeHead({ branch, commit }: Pick<Head, 'branch' | 'commit'>): string {
  return branch ?? `${commit?.slice(0, 7)} (detached)`;
}
