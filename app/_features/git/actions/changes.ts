import { baseName } from '@protocol/files/paths.ts';
import { failureOf } from '@protocol/result.ts';
import { call } from '@/_client/index.ts';
import { offerUndo } from '@/_features/checkpoint/index.ts';
import { confirm, formatCount, tryTo } from '@/_ui/index.ts';
import { setIdentity } from './identity.tsx';
import { runTask } from './tasks.ts';

export function init(projectId: string): Promise<unknown> {
  return tryTo('create the repository', call('git_init', { projectId }));
}

export function refresh(projectId: string): Promise<unknown> {
  return call('git_refresh', { projectId });
}

export function stageAll(projectId: string, paths?: string[]): Promise<unknown> {
  return tryTo('stage', call('git_stage', { projectId, paths }));
}

export function unstageAll(projectId: string, paths?: string[]): Promise<unknown> {
  return tryTo('unstage', call('git_unstage', { projectId, paths }));
}

export async function discardAll(projectId: string, paths: string[] = ['.']): Promise<void> {
  const what =
    paths.length > 1
      ? `changes to ${paths.length} files`
      : paths[0] === '.'
        ? 'all changes'
        : `changes to ${baseName(paths[0] ?? '')}`;
  const description =
    'Unstaged edits are dropped and untracked files deleted. A checkpoint is taken first, so you can undo this.';
  if (!(await confirm({ title: `Discard ${what}?`, description, confirmLabel: 'Discard', isDanger: true }))) return;
  await tryTo('discard', async () => {
    try {
      const done = await call('git_discard', { projectId, paths });
      offerUndo(`Discarded changes to ${formatCount(done.paths.length, 'file')}`, done.undoCheckpointId, done.paths);
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code !== 'LIMIT_EXCEEDED') throw error;
      if (
        await confirm({
          title: 'Discard for good?',
          description: message,
          confirmLabel: 'Discard for good',
          isDanger: true,
        })
      )
        await call('git_discard', { projectId, paths, force: true });
    }
  });
}

/** Resolves to whether the commit was made. Where git only lacks an answer, it asks the user and tries again. */
export async function commit(
  projectId: string,
  wanted: { message: string; amend: boolean; stagesAll: boolean },
): Promise<boolean> {
  const { message, amend, stagesAll } = wanted;
  const done = await runTask(
    projectId,
    'Commit',
    async (options) => {
      const run = (wholeRepository = false): Promise<unknown> =>
        call('git_commit', { projectId, message, amend, wholeRepository }, options);
      if (stagesAll) await call('git_stage', { projectId }, options);
      return run().catch(async (error: unknown) => {
        const description = failureOf(error).message;
        if (description.startsWith('Git has no identity') && (await setIdentity(projectId))) return run();
        const isOutside = description.includes("outside the project's folder");
        if (
          isOutside &&
          (await confirm({ title: 'Commit the whole repository?', description, confirmLabel: 'Commit' }))
        )
          return run(true);
        throw error;
      });
    },
    { keepsOutput: true },
  );
  return done !== undefined;
}
