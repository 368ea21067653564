import * as z from 'zod';
import { parentOf } from '../../protocol/files/paths.ts';
import { ProjectPath } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';

export const ChosenPaths = z.array(ProjectPath).min(1).max(100_000);

/** The names under which git knows these paths: a link at the end stands for itself. */
export async function resolveChosen(
  projects: Projects,
  projectId: string,
  paths: readonly string[],
): Promise<string[]> {
  const resolved = await Promise.all(paths.map((path) => projects.resolve(projectId, path, { followLast: false })));
  return resolved.map(({ path }) => path);
}

/** The path itself, or else the nearest folder above it, that is among `paths`. The project's own folder is `''`. */
export function nearestIn(paths: { has(path: string): boolean }, path: string): string | undefined {
  if (paths.has(path)) return path;
  return path === '' ? undefined : nearestIn(paths, parentOf(path));
}
