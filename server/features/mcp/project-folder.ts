import { readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ToolError } from '../../protocol/result.ts';
import { type Projects, pathWithin } from '../project/index.ts';

async function checkoutHolding(folder: string): Promise<{ root: string; isWorktree: boolean } | undefined> {
  const marker = join(folder, '.git');
  const found = await stat(marker).catch(() => undefined);
  if (found)
    return { root: folder, isWorktree: found.isFile() && /[\\/]worktrees[\\/]/.test(await readFile(marker, 'utf8')) };
  return dirname(folder) === folder ? undefined : checkoutHolding(dirname(folder));
}

/** The folder of the project or worktree that a client working in `given` is bound to. It may not be open yet. */
export async function projectFolderFor(projects: Projects, given: string): Promise<string> {
  const folder = await realpath(given).catch(() => undefined);
  if (!folder) throw new ToolError('NOT_FOUND', `There is no folder at ${given}.`);
  const [project, checkout] = await Promise.all([projects.holding(folder), checkoutHolding(folder)]);
  // Agents keep worktrees inside the project, and must not edit the main checkout from one.
  const isInnerWorktree = checkout?.isWorktree && project && pathWithin(project.path, checkout.root);
  if (project && !isInnerWorktree) return project.path;
  const home = await realpath(homedir()).catch(homedir);
  const root = [checkout?.root, folder].find((each) => each && pathWithin(each, home) === undefined);
  if (root) return root;
  throw new ToolError(
    'PERMISSION_DENIED',
    `${folder} is too wide to be a project. Start the client in one, or pass \`--project <folder>\` to \`berth mcp\`.`,
  );
}
