import * as z from 'zod';
import type { Patch } from '../../../protocol/files/versions.ts';
import { ToolError } from '../../../protocol/result.ts';
import { failureOfGit, literal } from '../../checkpoint/index.ts';
import type { Repository } from '../repository/repositories.ts';
import { commitOf, emptyTree, findCommit, recordsOf } from '../repository/revisions.ts';
import { readProjectPatch } from './changes.ts';

export const Commit = z.object({
  commit: z.string(),
  parents: z.array(z.string()),
  author: z.string(),
  email: z.string(),
  authoredAt: z.number(),
  refs: z.array(z.string()),
  subject: z.string(),
  message: z.string(),
});
export type Commit = z.infer<typeof Commit>;

/** Lines that one commit last changed. The commit is null for lines that are not committed. */
export const Blame = z.object({
  startLine: z.number(),
  endLine: z.number(),
  commit: z.string().nullable(),
  author: z.string(),
  authoredAt: z.number(),
  subject: z.string(),
});
export type Blame = z.infer<typeof Blame>;

export interface LogQuery {
  ref?: string | undefined;
  path?: string | undefined;
  search?: string | undefined;
  skip?: number;
  limit: number;
}

const LOG_FIELDS = ['%H', '%P', '%aN', '%aE', '%at', '%D', '%s', '%B'];

async function readCommits({ git }: Repository, args: string[]): Promise<Commit[]> {
  const format = `--format=${LOG_FIELDS.join('%x00')}`;
  const fields = await git.fields(['log', '-z', '--no-color', '--decorate=short', '--encoding=UTF-8', format, ...args]);
  return recordsOf(fields, LOG_FIELDS.length).map(
    ([commit = '', parents, author = '', email = '', seconds, refs, subject = '', message = '']) => ({
      commit,
      parents: parents ? parents.split(' ') : [],
      author,
      email,
      authoredAt: Number(seconds) * 1000,
      refs: refs ? refs.split(', ').map((ref) => ref.replace(/^HEAD -> /, '')) : [],
      subject,
      message: message.trim(),
    }),
  );
}

export async function readLog(
  repository: Repository,
  { ref, path, search, skip = 0, limit }: LogQuery,
): Promise<Commit[]> {
  const { git, prefix } = repository;
  const start = ref === undefined ? await findCommit(git, 'HEAD') : await commitOf(git, ref);
  if (!start) return [];
  const filters = search ? ['--fixed-strings', '--regexp-ignore-case', `--grep=${search}`] : [];
  // `--follow` loses track of a rename in the commits that `--skip` passes over.
  const scope = path ? ['--follow', '--', literal(path)] : ['--no-follow', '--', ...(prefix ? ['.'] : [])];
  const window = path ? [`--max-count=${skip + limit}`] : [`--skip=${skip}`, `--max-count=${limit}`];
  return (await readCommits(repository, [...window, ...filters, start, ...scope])).slice(path ? skip : 0);
}

export async function readCommit(repository: Repository, ref: string): Promise<Commit> {
  const [commit] = await readCommits(repository, ['--max-count=1', await commitOf(repository.git, ref), '--']);
  if (!commit) throw new ToolError('NOT_FOUND', `There is no commit "${ref}".`);
  return commit;
}

/** A commit and its changes. A merge is compared with its first parent. */
export async function show(
  repository: Repository,
  ref: string,
  paths: string[] | undefined,
  mayRead: (path: string) => boolean,
): Promise<Commit & Patch> {
  const commit = await readCommit(repository, ref);
  const parent = commit.parents[0] ?? (await emptyTree(repository.git));
  return { ...commit, ...(await readProjectPatch(repository, [parent, commit.commit], paths, mayRead)) };
}

/** Reads `git blame --incremental`, which describes each commit only the first time and holds none of the file's text. */
export function parseBlame(output: string): Blame[] {
  const details = new Map<string, Map<string, string>>();
  const ranges = output.split(/^filename .*\n?/m).flatMap((entry): Blame[] => {
    const [header = '', ...lines] = entry.split('\n');
    const [commit = '', , start, count] = header.split(' ');
    if (count === undefined) return [];
    const fields = details.get(commit) ?? new Map<string, string>();
    details.set(commit, fields);
    for (const line of lines) fields.set(line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1));
    const isCommitted = /[^0]/.test(commit);
    return [
      {
        startLine: Number(start),
        endLine: Number(start) + Number(count) - 1,
        commit: isCommitted ? commit : null,
        author: isCommitted ? (fields.get('author') ?? '') : 'You',
        authoredAt: Number(fields.get('author-time')) * 1000,
        subject: isCommitted ? (fields.get('summary') ?? '') : 'Not committed yet',
      },
    ];
  });
  return ranges.sort((a, b) => a.startLine - b.startLine);
}

export async function blame({ git }: Repository, path: string, ref: string | undefined): Promise<Blame[]> {
  const commit = await commitOf(git, ref ?? 'HEAD');
  const { exitCode, stdout, stderr } = await git.attempt([
    'blame',
    '--incremental',
    '--no-textconv',
    ...(ref ? [commit] : []),
    '--',
    path,
  ]);
  if (/no such path/.test(stderr))
    throw new ToolError('NOT_FOUND', `${path} has not been committed, so it has no history.`);
  if (exitCode !== 0) throw failureOfGit('blame', stderr);
  return parseBlame(stdout.toString());
}
