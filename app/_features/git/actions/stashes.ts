import { call } from '@/_client/index.ts';
import { confirm, prompt, tryTo } from '@/_ui/index.ts';
import { reportMerge } from './branches.tsx';
import { runTask } from './tasks.ts';

export async function stash(projectId: string): Promise<void> {
  const typed = await prompt({
    title: 'Stash all changes',
    label: 'Message',
    placeholder: 'Optional',
    confirmLabel: 'Stash',
    allowEmpty: true,
  });
  if (typed !== undefined)
    await runTask(projectId, 'Stash', (options) =>
      call('git_stash', { projectId, message: typed.trim() || undefined }, options),
    );
}

export async function popStash(projectId: string, commit?: string, keep = false): Promise<void> {
  const outcome = await runTask(projectId, 'Apply stash', (options) =>
    call('git_stash_apply', { projectId, stash: commit, keep }, options),
  );
  reportMerge(outcome, 'Applied the stash');
}

export async function dropStash(projectId: string, commit: string, message: string): Promise<void> {
  if (await confirm({ title: 'Drop this stash?', description: message, confirmLabel: 'Drop', isDanger: true }))
    await tryTo('drop the stash', call('git_stash_drop', { projectId, stash: commit }));
}
