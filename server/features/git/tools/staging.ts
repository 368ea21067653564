import * as z from 'zod';
import { defineTool, type Subject, type ToolContext } from '../../../core/index.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import type { GitFile } from '../../../protocol/git/git.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Nothing, ProjectPath } from '../../../protocol/schemas.ts';
import { ChosenPaths, renderPatch } from '../../checkpoint/index.ts';
import { readChanges } from '../operations/changes.ts';
import { commit } from '../operations/commits.ts';
import { discardHunks, type HunkChoice, stageHunks, unstageHunks } from '../operations/hunks.ts';
import { discard, discardable, stage, stageable, unstage, unstageable } from '../operations/staging.ts';
import type { OpenRepository, Repository } from '../repository/repositories.ts';
import { readStatus } from '../repository/status.ts';
import { InProject, LONG_MS, Message, Output, type Parts, Paths, pathIn, pathsIn } from './shared.ts';

type Choice = { projectId: string; paths?: string[] | undefined };
type Picker = (files: readonly GitFile[], paths: readonly string[] | undefined) => GitFile[];

const Count = z.int().min(0);
const Hunks = InProject.extend({
  path: ProjectPath,
  hunks: z
    .array(z.object({ oldStart: Count, oldLines: Count, newStart: Count, newLines: Count }))
    .min(1)
    .max(100_000)
    .describe("Line ranges, as in a diff's @@ headers"),
  version: z.string().optional().describe('From git_read_sides; it fails if the file has changed since'),
});
const Changed = z.object({ paths: z.array(z.string()) });
const Discarded = Changed.extend({ undoCheckpointId: z.string() });

function namesOf(files: readonly GitFile[]): string[] {
  return files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path]));
}

export const stagingTools = (parts: Parts, { repositories, checkpoints } = parts) => {
  const choose = async (repository: Repository, choice: Choice, pick: Picker): Promise<GitFile[]> =>
    pick((await readStatus(repository)).files, await pathsIn(parts, choice));
  /** The files themselves, so that naming a folder gets no one past the secret files in it. */
  const subjectFor =
    (pick: Picker) =>
    async (choice: Choice): Promise<Subject> => {
      const paths = namesOf(await choose(await repositories.read(choice.projectId), choice, pick));
      return { paths, isIdle: paths.length === 0 };
    };
  const withFiles = <Value>(
    choice: Choice,
    context: ToolContext,
    pick: Picker,
    work: (repository: OpenRepository, files: GitFile[]) => Promise<Value>,
  ): Promise<Value> =>
    repositories.change(choice.projectId, context, async (repository) => {
      const files = await choose(repository, choice, pick);
      if (files.length > 0) await context.authorize({ paths: namesOf(files) });
      return work(repository, files);
    });
  const withHunks = <Value>(
    input: HunkChoice & { projectId: string },
    context: ToolContext,
    work: (repository: OpenRepository, choice: HunkChoice) => Promise<Value>,
  ): Promise<Value> =>
    repositories.change(input.projectId, context, async (repository) =>
      work(repository, { ...input, path: await pathIn(parts, input) }),
    );
  const previewOf = async ({ projectId }: Choice, staged: boolean, paths?: string[]): Promise<string> =>
    renderPatch(await readChanges(await repositories.read(projectId), { staged, paths }, () => true));

  return {
    git_stage: defineTool({
      description: 'Stage changed files. Naming a file in conflict marks it as resolved.',
      capabilities: ['write-files'],
      timeoutMs: LONG_MS,
      input: InProject.extend({ paths: Paths }),
      output: Changed,
      subject: subjectFor(stageable),
      run: async (input, context) => ({ paths: await withFiles(input, context, stageable, stage) }),
      render: ({ paths }) => `Staged ${paths.length}.`,
    }),
    git_unstage: defineTool({
      description: 'Unstage files. Their changes stay on disk.',
      capabilities: ['write-files'],
      timeoutMs: LONG_MS,
      input: InProject.extend({ paths: Paths }),
      output: Changed,
      subject: subjectFor(unstageable),
      run: async (input, context) => ({ paths: await withFiles(input, context, unstageable, unstage) }),
      render: ({ paths }) => `Unstaged ${paths.length}.`,
    }),
    git_discard: defineTool({
      description: 'Discard unstaged changes and untracked files. A checkpoint is taken first.',
      capabilities: ['write-files', 'destructive'],
      timeoutMs: LONG_MS,
      input: InProject.extend({
        paths: ChosenPaths.describe('Files or folders; . is everything'),
        force: z.boolean().default(false).describe('Also files too large to be brought back. For the user only'),
      }),
      output: Discarded,
      subject: async (input) => ({
        ...(await subjectFor(discardable)(input)),
        preview: async () => ({
          summary: 'These changes would be discarded.',
          diff: await previewOf(input, false, await pathsIn(parts, input)),
        }),
      }),
      run: (input, context) => {
        if (input.force && isDelegate(context.caller))
          throw new ToolError('PERMISSION_DENIED', 'Only the user can discard what cannot be brought back.');
        return withFiles(input, context, discardable, (repository, files) =>
          discard(checkpoints, repository, files, input.force),
        );
      },
      render: ({ paths, undoCheckpointId }) =>
        `Discarded ${paths.length}. To undo, restore those paths from ${undoCheckpointId}.`,
    }),
    git_stage_hunks: defineTool({
      description: "Stage some of a file's changed lines.",
      capabilities: ['write-files'],
      input: Hunks,
      output: Nothing,
      subject: async (input) => ({ paths: [await pathIn(parts, input)] }),
      run: (input, context) => withHunks(input, context, stageHunks).then(() => ({})),
    }),
    git_unstage_hunks: defineTool({
      description: "Unstage some of a file's staged lines.",
      capabilities: ['owner', 'write-files'],
      input: Hunks.extend({ oldPath: ProjectPath.optional().describe('Its name before a staged rename') }),
      output: Nothing,
      run: (input, context) => withHunks(input, context, unstageHunks).then(() => ({})),
    }),
    git_discard_hunks: defineTool({
      description: "Discard some of a file's unstaged lines. A checkpoint is taken first.",
      capabilities: ['owner', 'write-files', 'destructive'],
      timeoutMs: LONG_MS,
      input: Hunks,
      output: Discarded,
      run: (input, context) =>
        withHunks(input, context, (repository, choice) => discardHunks(checkpoints, repository, choice)),
    }),
    git_commit: defineTool({
      description: "Commit what is staged, with the repository's hooks.",
      capabilities: ['write-files', 'run-process'],
      timeoutMs: null,
      input: InProject.extend({
        message: Message.optional().describe('Left out, an amended commit or a merge keeps its own'),
        amend: z.boolean().default(false).describe('Replace the last commit'),
        wholeRepository: z
          .boolean()
          .default(false)
          .describe("Also what is staged outside the project's folder. For the user only"),
      }),
      output: Output.extend({ commit: z.string() }),
      subject: (input) => ({
        preview: async () => ({
          summary: input.amend ? 'This would replace the last commit.' : undefined,
          code: input.message,
          diff: await previewOf(input, true),
        }),
      }),
      run: (input, context) => {
        if (input.wholeRepository && isDelegate(context.caller))
          throw new ToolError('PERMISSION_DENIED', "Only the user can commit files outside the project's folder.");
        return repositories.change(input.projectId, context, (repository) => commit(repository, input));
      },
      render: ({ commit: id, output }) => `Committed ${id.slice(0, 10)}.\n${output}`.trim(),
    }),
  };
};
