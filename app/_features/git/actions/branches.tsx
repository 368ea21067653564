import type { ToolOutput } from '@api';
import { failureOf } from '@protocol/result.ts';
import { Cloud, GitBranch, Plus } from 'lucide-react';
import { call } from '@/_client/index.ts';
import { showView } from '@/_shell/index.ts';
import { confirm, formatRelativeTime, type PickItem, prompt, quickPick, toast, tryTo } from '@/_ui/index.ts';
import { readRepository } from '../state.ts';
import { showChange } from './open.ts';
import { runTask } from './tasks.ts';

type Branch = ToolOutput<'git_branch_list'>['branches'][number];

async function branchItems(projectId: string, isWanted: (branch: Branch) => boolean): Promise<PickItem<string>[]> {
  const { branches = [] } = (await tryTo('list the branches', call('git_branch_list', { projectId }))) ?? {};
  return branches.filter(isWanted).map(({ name, subject, isRemote, isCurrent, committedAt }) => ({
    value: name,
    label: name,
    detail: subject,
    icon: isRemote ? <Cloud /> : <GitBranch />,
    hint: isCurrent ? 'current' : formatRelativeTime(committedAt),
    group: isRemote ? 'Remote branches' : 'Branches',
  }));
}

/** Leads to the first conflict, or says that all went well. */
export function reportMerge(outcome: ToolOutput<'git_merge'> | undefined, done: string): void {
  const conflict = outcome?.conflicts[0];
  if (conflict !== undefined) {
    showView('git', { focus: false });
    showChange('conflicts', conflict);
  } else if (outcome) toast(/up to date/.test(outcome.output) ? 'Already up to date' : done, { tone: 'success' });
}

export async function createBranch(projectId: string, from?: string): Promise<void> {
  const name = await prompt({
    title: from ? `Create a branch at ${from.slice(0, 7)}` : 'Create a branch',
    label: 'Name',
    confirmLabel: 'Create',
  });
  if (name)
    await runTask(projectId, 'Create branch', (options) =>
      call('git_branch_create', { projectId, name: name.trim(), from }, options),
    );
}

export async function switchBranch(projectId: string): Promise<void> {
  let names: string[] = [];
  const items = branchItems(projectId, () => true).then((all) => {
    names = all.map(({ value }) => value);
    return all;
  });
  const picked = await quickPick<string | { name: string }>({
    placeholder: 'Switch to a branch, or name a new one',
    items,
    fromQuery: (query) => {
      const name = query.trim().replace(/\s+/g, '-');
      return name && !names.includes(name)
        ? { value: { name }, label: `Create branch ${name}`, icon: <Plus /> }
        : undefined;
    },
  });
  if (picked === undefined) return;
  await runTask(projectId, 'Switch branch', (options) =>
    typeof picked === 'string'
      ? call('git_switch', { projectId, ref: picked }, options)
      : call('git_branch_create', { projectId, ...picked }, options),
  );
}

export async function deleteBranch(projectId: string): Promise<void> {
  const items = branchItems(projectId, ({ isRemote, isCurrent }) => !isRemote && !isCurrent);
  const name = await quickPick({ placeholder: 'Delete a branch', items, emptyText: 'No other branches' });
  if (!name) return;
  const deleted = await tryTo('delete the branch', () =>
    call('git_branch_delete', { projectId, name }).catch(async (error: unknown) => {
      if (!failureOf(error).message.includes('not fully merged')) throw error;
      const description = 'It has commits that are not merged.';
      const isSure = await confirm({ title: `Delete ${name}?`, description, confirmLabel: 'Delete', isDanger: true });
      return isSure ? call('git_branch_delete', { projectId, name, force: true }) : undefined;
    }),
  );
  if (!deleted) return;
  const run = (): unknown =>
    tryTo(
      'bring the branch back',
      call('git_branch_create', { projectId, name, from: deleted.commit, switchTo: false }),
    );
  toast(`Deleted ${name}`, { action: { label: 'Undo', run } });
}

export async function merge(projectId: string): Promise<void> {
  const placeholder = `Merge a branch into ${readRepository(projectId)?.branch ?? 'HEAD'}`;
  const ref = await quickPick({
    placeholder,
    items: branchItems(projectId, ({ isCurrent }) => !isCurrent),
    emptyText: 'No other branches',
  });
  if (ref)
    reportMerge(
      await runTask(projectId, 'Merge', (options) => call('git_merge', { projectId, ref }, options)),
      `Merged ${ref}`,
    );
}

export async function continueOperation(projectId: string): Promise<void> {
  const done = `Finished the ${readRepository(projectId)?.operation}`;
  reportMerge(await runTask(projectId, 'Continue', (options) => call('git_continue', { projectId }, options)), done);
}

export async function abortOperation(projectId: string): Promise<void> {
  const title = `Abort the ${readRepository(projectId)?.operation}?`;
  const description = 'The files go back to how they were before it. A checkpoint keeps what you have resolved so far.';
  if (await confirm({ title, description, confirmLabel: 'Abort', isDanger: true }))
    await runTask(projectId, 'Abort', (options) => call('git_abort', { projectId }, options));
}
