import * as z from 'zod';
import { ProjectId } from '../../../protocol/schemas.ts';
import { type Checkpoints, ChosenPaths, resolveChosen } from '../../checkpoint/index.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Repositories } from '../repository/repositories.ts';

export interface Parts {
  repositories: Repositories;
  projects: Projects;
  editor: Editor;
  checkpoints: Checkpoints;
}

export const InProject = z.object({ projectId: ProjectId });
export const Ref = z
  .string()
  .min(1)
  .max(1000)
  .regex(/^[^\0]*$/, 'It cannot hold a NUL character');
export const Message = z.string().max(100_000);
export const Paths = ChosenPaths.optional().describe('Files or folders. The default is everything');
export const Output = z.object({ output: z.string() });
export const MergeOutcome = Output.extend({ conflicts: z.array(z.string()) });
/** Filters can take long on a large file, but are not expected to run without end as hooks and transfers may. */
export const LONG_MS = 10 * 60_000;

export function renderMerge({ conflicts, output }: z.infer<typeof MergeOutcome>): string {
  return conflicts.length > 0
    ? `Conflicts to resolve, stage and then git_continue:\n${conflicts.join('\n')}`
    : output || 'Done.';
}

export async function pathsIn(
  { projects }: Parts,
  { projectId, paths }: { projectId: string; paths?: string[] | undefined },
): Promise<string[] | undefined> {
  return paths && resolveChosen(projects, projectId, paths);
}

export async function pathIn(
  { projects }: Parts,
  { projectId, path }: { projectId: string; path: string },
): Promise<string> {
  return (await projects.resolve(projectId, path, { followLast: false })).path;
}
