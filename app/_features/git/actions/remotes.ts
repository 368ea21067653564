import { messageOf } from '@protocol/result.ts';
import { type CallOptions, call } from '@/_client/index.ts';
import { confirm, prompt, toast } from '@/_ui/index.ts';
import { reportMerge } from './branches.tsx';
import { runTask } from './tasks.ts';

export async function fetch(projectId: string): Promise<void> {
  if (await runTask(projectId, 'Fetch', (options) => call('git_fetch', { projectId }, options)))
    toast('Fetched', { tone: 'success' });
}

export async function pull(projectId: string): Promise<void> {
  reportMerge(await runTask(projectId, 'Pull', (options) => call('git_pull', { projectId }, options)), 'Pulled');
}

/** A repository with no remote gets one first. */
export async function push(projectId: string, force = false): Promise<void> {
  const work = (options: CallOptions): Promise<unknown> =>
    call('git_push', { projectId, force }, options).catch(async (error: unknown) => {
      if (!messageOf(error).startsWith('The repository has no remote')) throw error;
      const url = await prompt({
        title: 'Where should it be pushed?',
        label: 'Address of the remote',
        placeholder: 'git@example.com:you/app.git',
        confirmLabel: 'Push',
      });
      if (!url) return undefined;
      await call('git_remote_add', { projectId, url: url.trim() });
      return work(options);
    });
  await runTask(projectId, 'Push', work, { keepsOutput: true });
}

export async function forcePush(projectId: string): Promise<void> {
  const description =
    'This replaces commits on the remote. It is refused if the remote has any that you have never had here.';
  if (await confirm({ title: 'Force push?', description, confirmLabel: 'Force push', isDanger: true }))
    await push(projectId, true);
}
