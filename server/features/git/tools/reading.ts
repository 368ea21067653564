import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { FileChange, Patch, Sides } from '../../../protocol/files/versions.ts';
import { CHANGES, MAX_LISTED_FILES, OPERATIONS } from '../../../protocol/git/git.ts';
import { Nothing, ProjectPath } from '../../../protocol/schemas.ts';
import { listChanges, renderPatch, sidesOf } from '../../checkpoint/index.ts';
import { readChanges } from '../operations/changes.ts';
import { Blame, blame, Commit, readLog, show } from '../operations/history.ts';
import { readVersion, versionOf } from '../operations/sides.ts';
import { commitOf, emptyTree } from '../repository/revisions.ts';
import { describeFile, readStatus, summarise } from '../repository/status.ts';
import { InProject, LONG_MS, type Parts, Paths, pathIn, pathsIn, Ref } from './shared.ts';

const MAX_FILES_FOR_MODEL = 200;
const Change = z.enum(CHANGES).nullable();
const Revision = Ref.describe('A commit, or :index, :working, :ours, :theirs or :nothing');

function describeCommit({ commit, authoredAt, author }: Pick<Blame, 'commit' | 'authoredAt' | 'author'>): string {
  return `${commit?.slice(0, 10) ?? 'uncommitted'} ${new Date(authoredAt).toISOString().slice(0, 10)} ${author}`;
}

export const readingTools = (parts: Parts, { repositories } = parts) => ({
  git_status: defineTool({
    description: 'Show the branch and the files that are staged, changed, untracked or in conflict.',
    capabilities: ['read'],
    input: InProject,
    output: z.object({
      branch: z.string().nullable(),
      commit: z.string().nullable(),
      upstream: z.string().nullable(),
      ahead: z.number(),
      behind: z.number(),
      stashes: z.number(),
      operation: z.enum(OPERATIONS).nullable(),
      preparedMessage: z.string(),
      changedFiles: z.number(),
      files: z.array(
        z.object({
          path: z.string(),
          oldPath: z.string().optional(),
          staged: Change,
          unstaged: Change,
          conflict: z.string().optional(),
          isRepository: z.boolean().optional(),
        }),
      ),
    }),
    run: async ({ projectId }, { signal }) => {
      const { files, ...head } = await readStatus(await repositories.read(projectId, signal));
      return { ...head, changedFiles: files.length, files: files.slice(0, MAX_LISTED_FILES) };
    },
    render: (status) =>
      [summarise(status, status.changedFiles), ...status.files.slice(0, MAX_FILES_FOR_MODEL).map(describeFile)].join(
        '\n',
      ),
  }),
  git_refresh: defineTool({
    description: 'Bring the Git view up to date, after a change that no file event told of.',
    capabilities: ['owner'],
    input: InProject,
    output: Nothing,
    run: ({ projectId }) => {
      repositories.changed.emit(projectId);
      return {};
    },
  }),
  git_diff: defineTool({
    description: 'Show unstaged changes, staged ones, or all since a commit, as a unified diff.',
    capabilities: ['read'],
    input: InProject.extend({
      staged: z.boolean().default(false).describe('Show what is staged'),
      from: Ref.optional().describe('Compare with this branch or commit'),
      to: Ref.optional().describe('Compare up to this one, not the files on disk'),
      paths: Paths,
    }),
    output: Patch,
    run: async (input, { signal, mayRead }) =>
      readChanges(
        await repositories.read(input.projectId, signal),
        { ...input, paths: await pathsIn(parts, input) },
        mayRead,
      ),
    render: renderPatch,
  }),
  git_log: defineTool({
    description: 'List commits, newest first.',
    capabilities: ['read'],
    input: InProject.extend({
      ref: Ref.optional().describe('The branch or commit to start from'),
      path: ProjectPath.optional().describe('Only commits that changed this'),
      search: Ref.optional().describe('Text in the message'),
      skip: z.int().min(0).max(1_000_000).default(0).describe('How many to pass over'),
      limit: z.int().min(1).max(1000).default(30).describe('How many to list'),
    }),
    output: z.object({ commits: z.array(Commit), hasMore: z.boolean() }),
    run: async ({ projectId, path, limit, ...query }, { signal }) => {
      const scope = path === undefined ? undefined : await pathIn(parts, { projectId, path });
      const commits = await readLog(await repositories.read(projectId, signal), {
        ...query,
        path: scope,
        limit: limit + 1,
      });
      return { commits: commits.slice(0, limit), hasMore: commits.length > limit };
    },
    render: ({ commits, hasMore }) =>
      [...commits.map((each) => `${describeCommit(each)}: ${each.subject}`), ...(hasMore ? ['…'] : [])].join('\n') ||
      'No commits.',
  }),
  git_show: defineTool({
    description: 'Show a commit or a stash with its diff.',
    capabilities: ['read'],
    input: InProject.extend({ ref: Ref.default('HEAD').describe('A commit, branch or stash'), paths: Paths }),
    output: Commit.extend(Patch.shape),
    run: async (input, { signal, mayRead }) =>
      show(await repositories.read(input.projectId, signal), input.ref, await pathsIn(parts, input), mayRead),
    render: (shown) => `${describeCommit(shown)}\n${shown.message}\n\n${renderPatch(shown)}`,
  }),
  git_blame: defineTool({
    description: 'Show which commit last changed each line of a file.',
    capabilities: ['read'],
    timeoutMs: LONG_MS,
    input: InProject.extend({
      path: ProjectPath,
      ref: Ref.optional().describe('As of this commit. The default is the file on disk'),
      startLine: z.int().min(1).default(1).describe('The first line wanted'),
      endLine: z.int().min(1).optional().describe('The last line wanted'),
    }),
    output: z.object({ ranges: z.array(Blame) }),
    subject: async (input) => ({ paths: [await pathIn(parts, input)] }),
    run: async ({ startLine, endLine = Number.POSITIVE_INFINITY, ...input }, { signal }) => {
      const ranges = await blame(
        await repositories.read(input.projectId, signal),
        await pathIn(parts, input),
        input.ref,
      );
      return { ranges: ranges.filter((range) => range.endLine >= startLine && range.startLine <= endLine) };
    },
    render: ({ ranges }) =>
      ranges
        .map((range) => `${range.startLine}-${range.endLine} ${describeCommit(range)}: ${range.subject}`)
        .join('\n'),
  }),
  git_compare: defineTool({
    description: 'List the files that differ between two commits.',
    capabilities: ['owner', 'read'],
    input: InProject.extend({
      from: Ref.optional().describe('The earlier one. The default is no files at all'),
      to: Ref.describe('The later one'),
    }),
    output: z.object({ changes: z.array(FileChange) }),
    run: async ({ projectId, from, to }, { signal }) => {
      const { git } = await repositories.read(projectId, signal);
      const range = await Promise.all([from === undefined ? emptyTree(git) : commitOf(git, from), commitOf(git, to)]);
      return { changes: await listChanges(git, range) };
    },
  }),
  git_read_sides: defineTool({
    description: 'Read two versions of a file.',
    capabilities: ['owner', 'read'],
    input: InProject.extend({
      path: ProjectPath,
      oldPath: ProjectPath.optional().describe('Its name in the earlier version'),
      from: Revision,
      to: Revision,
    }),
    output: Sides.extend({ version: z.string() }),
    run: async ({ projectId, path, oldPath = path, from, to }, { signal }) => {
      const repository = await repositories.read(projectId, signal);
      const [before, after] = await Promise.all([
        pathIn(parts, { projectId, path: oldPath }).then((each) => readVersion(repository, from, each)),
        pathIn(parts, { projectId, path }).then((each) => readVersion(repository, to, each)),
      ]);
      return { ...(await sidesOf(parts.editor, before, after)), version: versionOf(before, after) };
    },
  }),
});
