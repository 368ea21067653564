import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { isDelegate } from '../../protocol/caller.ts';
import { FileChange, Patch, Sides } from '../../protocol/files/versions.ts';
import { Checkpoint, Skipped } from '../../protocol/git/checkpoints.ts';
import { ToolError } from '../../protocol/result.ts';
import { Id, Name, Nothing, ProjectId, ProjectPath } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import type { Checkpoints, RestoreOutcome } from './checkpoints.ts';
import { ChosenPaths, resolveChosen } from './chosen-paths.ts';
import { renderPatch } from './program/diffs.ts';

/** A project's first checkpoint reads every file. */
const TIME_LIMIT_MS = 10 * 60_000;
const MAX_LINES_FOR_MODEL = 100;

const CheckpointId = Id.describe('The checkpoint');
const Pair = z.object({
  checkpointId: Id.describe('The earlier checkpoint'),
  toCheckpointId: Id.optional().describe('The later one. The default is the files as they are now'),
});
const Choice = z.object({
  checkpointId: CheckpointId,
  paths: ChosenPaths.optional().describe('Files or folders. The default is everything'),
});
const Outcome = z.object({ changes: z.array(FileChange), leftAlone: z.array(Skipped) });

function renderOutcome({ changes, leftAlone }: RestoreOutcome): string {
  const lines = [
    ...leftAlone.map(({ path, reason }) => `left alone (${reason}) ${path}`),
    ...changes.map(({ path, change }) => `${change} ${path}`),
  ];
  const rest = lines.length - MAX_LINES_FOR_MODEL;
  return lines.slice(0, MAX_LINES_FOR_MODEL).join('\n') + (rest > 0 ? `\n… and ${rest} more` : '') || 'No changes.';
}

export const checkpointTools = (checkpoints: Checkpoints, projects: Projects) => {
  const ownerOf = async ({ checkpointId }: { checkpointId: string }): Promise<{ projectId: string }> => ({
    projectId: (await checkpoints.get(checkpointId)).projectId,
  });
  const pathsOf = async (choice: z.infer<typeof Choice>): Promise<string[] | undefined> =>
    choice.paths && resolveChosen(projects, (await ownerOf(choice)).projectId, choice.paths);

  return {
    checkpoint_create: defineTool({
      description: 'Save all files of the project that are not ignored, so that later changes can be undone.',
      capabilities: ['write-files'],
      timeoutMs: TIME_LIMIT_MS,
      input: z.object({ projectId: ProjectId, label: Name.default('Checkpoint').describe('What to call it') }),
      output: Checkpoint,
      run: ({ projectId, label }, { signal, caller }) =>
        checkpoints.create(projectId, { label, signal, isAutomatic: isDelegate(caller) }),
      render: ({ checkpointId, skipped }) =>
        skipped.length > 0 ? `${checkpointId}\n${renderOutcome({ changes: [], leftAlone: skipped })}` : checkpointId,
    }),
    checkpoint_list: defineTool({
      description: "List the project's checkpoints, newest first.",
      capabilities: ['read'],
      input: z.object({ projectId: ProjectId }),
      output: z.object({ checkpoints: z.array(Checkpoint) }),
      run: async ({ projectId }) => ({ checkpoints: await checkpoints.list(projectId) }),
      render: ({ checkpoints: all }) =>
        all
          .slice(0, MAX_LINES_FOR_MODEL)
          .map(({ checkpointId, createdAt, label }) => `${checkpointId} ${new Date(createdAt).toISOString()} ${label}`)
          .join('\n') || 'No checkpoints.',
    }),
    checkpoint_diff: defineTool({
      description: 'Show what changed since a checkpoint, or between two, as a unified diff.',
      capabilities: ['read'],
      timeoutMs: TIME_LIMIT_MS,
      input: Pair.extend({ paths: Choice.shape.paths }),
      output: Patch,
      subject: ownerOf,
      run: async (input, { mayRead, signal }) =>
        checkpoints.patch(
          { fromId: input.checkpointId, toId: input.toCheckpointId, paths: await pathsOf(input) },
          mayRead,
          signal,
        ),
      render: renderPatch,
    }),
    checkpoint_compare: defineTool({
      description: 'List the files that changed since a checkpoint, or between two.',
      capabilities: ['owner', 'read'],
      timeoutMs: TIME_LIMIT_MS,
      input: Pair,
      output: z.object({ changes: z.array(FileChange) }),
      run: async ({ checkpointId, toCheckpointId }, { signal }) => {
        const differences = await checkpoints.differences(checkpointId, toCheckpointId, signal);
        return { changes: differences.map(({ path, change }) => ({ path, change })) };
      },
    }),
    checkpoint_read_sides: defineTool({
      description: "Read a file's text in a checkpoint, and in a later one or as it is now.",
      capabilities: ['owner', 'read'],
      input: Pair.extend({ path: ProjectPath }),
      output: Sides,
      run: ({ checkpointId, toCheckpointId, path }, { signal }) =>
        checkpoints.sides(checkpointId, toCheckpointId, path, signal),
    }),
    checkpoint_preview: defineTool({
      description: 'List what restoring a checkpoint would add, change, delete and leave alone.',
      capabilities: ['read'],
      timeoutMs: TIME_LIMIT_MS,
      input: Choice,
      output: Outcome,
      subject: ownerOf,
      run: async (input, { signal }) =>
        checkpoints.preview(input.checkpointId, { paths: await pathsOf(input), signal }),
      render: renderOutcome,
    }),
    checkpoint_restore: defineTool({
      description: 'Put files back as a checkpoint has them. Restoring the returned checkpoint undoes this.',
      capabilities: ['write-files', 'destructive'],
      timeoutMs: TIME_LIMIT_MS,
      input: Choice,
      output: Outcome.extend({ undoCheckpointId: z.string() }),
      subject: async (input, caller) => {
        const { projectId } = await ownerOf(input);
        if (projectId !== caller.projectId) return { projectId };
        const paths = await pathsOf(input);
        const { changes } = await checkpoints.preview(input.checkpointId, { paths });
        const preview = async (): Promise<{ diff: string }> => ({
          diff: await checkpoints.previewPatch(input.checkpointId, paths),
        });
        return { projectId, paths: changes.map(({ path }) => path), preview };
      },
      run: async (input, { signal, allows }) => {
        const chosen = await pathsOf(input);
        const root = projects.get((await ownerOf(input)).projectId).path;
        const check = (paths: string[]): void => {
          if (!allows({ paths })) throw new ToolError('CONFLICT', 'More files have changed meanwhile. Retry.');
          if (paths.length === 0 && chosen?.every((path) => !existsSync(join(root, path))))
            throw new ToolError('NOT_FOUND', `${chosen[0]} is in neither the checkpoint nor the project.`);
        };
        return checkpoints.restore(input.checkpointId, { paths: chosen, signal, check });
      },
      render: (outcome) => `${renderOutcome(outcome)}\nTo undo, restore ${outcome.undoCheckpointId}.`,
    }),
    checkpoint_delete: defineTool({
      description: 'Delete a checkpoint.',
      capabilities: ['owner', 'destructive'],
      input: z.object({ checkpointId: CheckpointId }),
      output: Nothing,
      run: async ({ checkpointId }) => {
        await checkpoints.delete([(await checkpoints.get(checkpointId)).checkpointId]);
        return {};
      },
    }),
    checkpoint_clear: defineTool({
      description: "Delete all of a project's checkpoints, and free their disk space.",
      capabilities: ['owner', 'destructive'],
      input: z.object({ projectId: ProjectId }),
      output: Nothing,
      run: async ({ projectId }) => {
        await checkpoints.clear(projectId);
        return {};
      },
    }),
  };
};
