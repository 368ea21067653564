import type { ProjectDetails } from '../../../protocol/processes/run.ts';
import type { Projects } from '../../project/index.ts';
import { detectNode } from './node.ts';
import { detectGo, detectRust, detectStatic } from './other-languages.ts';
import { ProjectFiles } from './project-files.ts';
import { detectPython } from './python.ts';

/** What a project is and how it runs, from its files as they are now. None of its code is run. */
export async function detect(
  projects: Projects,
  projectId: string,
): Promise<Omit<ProjectDetails, 'defaultName' | 'serverName'>> {
  await projects.resolveFolder(projectId);
  const files = new ProjectFiles(projects, projectId);
  const found = await Promise.all([detectNode, detectPython, detectGo, detectRust].map((detector) => detector(files)));
  const hasServer = found.some(({ configurations }) => configurations?.some(({ source }) => source === 'server'));
  // The index.html of a Vite project with a broken package.json is no static site.
  if (!hasServer && files.problems.length === 0) found.push(await detectStatic(files));
  const [{ packageManager = null, scripts = {}, packages = [] } = {}] = found;
  return {
    name: found.find(({ name }) => name)?.name ?? projects.get(projectId).name,
    packageManager,
    frameworks: found.flatMap(({ frameworks = [] }) => frameworks),
    scripts,
    packages,
    problems: files.problems,
    configurations: found.flatMap(({ configurations = [] }) => configurations),
  };
}
