import type { Core } from '../../core/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { Projects } from './projects.ts';
import { projectTools } from './tools.ts';

export { absolutePath } from './folders.ts';
export type { Project } from './projects.ts';
export { folderIsGone } from './projects.ts';
export { pathWithin, type ResolvedPath } from './resolve-path.ts';
export { virtualEnvironmentOf } from './virtual-environment.ts';
export type { Projects };

export async function createProject(core: Core, { spaces }: { spaces: Spaces }) {
  const projects = new Projects(core);
  await projects.load();
  return { service: projects, tools: projectTools(projects, spaces), topics: { projects: projects.all } };
}
