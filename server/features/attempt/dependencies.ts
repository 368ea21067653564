import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Core } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import type { GitService } from '../git/index.ts';
import type { AttemptRecord } from './store.ts';

export const DEPENDENCIES = 'node_modules';

/** Gives a worktree its own copy of what is installed. Through a link, its installs and caches would reach the user's. */
export async function copyDependencies(
  core: Core,
  git: GitService,
  { projectId, worktreeProjectId }: AttemptRecord,
  signal: AbortSignal,
): Promise<void> {
  const { root, folders } = await git.snapshots.ignoredFolders(projectId, DEPENDENCIES);
  if (folders.length === 0) return;
  const target = (await git.worktrees.list(projectId)).find((each) => each.projectId === worktreeProjectId);
  if (!target) throw new ToolError('NOT_FOUND', 'Its worktree is gone.');
  const args = [core.paths.entry('copy-folders'), root, target.root, ...folders];
  const child = core.children.spawn(process.execPath, args, { signal, stdio: ['ignore', 'ignore', 'pipe'] });
  const [[exitCode], cause] = await Promise.all([once(child, 'close'), child.stderr && text(child.stderr)]);
  if (exitCode !== 0) throw new ToolError('TOOL_FAILED', `${DEPENDENCIES} could not be copied. ${cause}`);
}
