import type { ToolOutput } from '@api';
import { baseName } from '@protocol/files/paths.ts';
import type { ReactNode } from 'react';
import { call, readCollection } from '@/_client/index.ts';
import { openPane, switchSpace } from '@/_shell/index.ts';
import { confirm, formatCount, prompt, toast, tryTo } from '@/_ui/index.ts';
import { readRepository } from '../state.ts';
import { reportMerge } from './branches.tsx';
import { runTask } from './tasks.ts';

export type Worktree = ToolOutput<'git_worktree_list'>['worktrees'][number];

export function nameOf({ branch, root }: Worktree): string {
  return branch ?? baseName(root);
}

export async function createWorktree(projectId: string): Promise<void> {
  const copies = (readCollection('settings')?.get('git.worktreeFiles')?.value as string[] | undefined) ?? [];
  const branch = await prompt({
    title: 'Create a worktree',
    description: `A new or existing branch, in its own folder and space, with its own dev-server port. Ignored files copied in: ${copies.join(', ') || 'none'} (Settings, Git).`,
    label: 'Branch',
    placeholder: 'new-feature',
    confirmLabel: 'Create',
  });
  const made =
    branch &&
    (await runTask(projectId, 'Create worktree', (options) =>
      call('git_worktree_create', { projectId, branch: branch.trim() }, options),
    ));
  if (made) switchSpace(made.spaceId);
}

export async function openWorktree({ path }: Worktree): Promise<void> {
  const opened = await tryTo('open the worktree', call('project_open', { path }));
  if (opened) switchSpace(opened.spaceId);
}

export async function showWorktree(tree: Worktree): Promise<void> {
  const key =
    tree.projectId ?? (await tryTo('open the worktree', call('project_open', { path: tree.path })))?.projectId;
  if (key) await openPane({ kind: 'git-worktree', key, title: `${nameOf(tree)} (worktree)` });
}

export async function mergeWorktree(projectId: string, tree: Worktree): Promise<void> {
  const chosen = { projectId, worktree: tree.root };
  const title = `Merge ${nameOf(tree)} into ${readRepository(projectId)?.branch ?? 'HEAD'}?`;
  const uncommitted = (await tryTo('look at the worktree', call('git_worktree_losses', chosen)))?.uncommitted;
  if (!uncommitted) return;
  const description = `Its ${formatCount(uncommitted.length, 'uncommitted file')} will be committed first.`;
  const answer = await (uncommitted.length > 0
    ? prompt({
        title,
        description,
        label: 'Commit message',

        confirmLabel: 'Commit and merge',
      })
    : confirm({ title, confirmLabel: 'Merge' }));
  if (!answer) return;
  const message = answer === true ? undefined : answer;
  reportMerge(
    await runTask(projectId, 'Merge', (options) => call('git_worktree_merge', { ...chosen, message }, options)),
    `Merged ${nameOf(tree)}`,
  );
}

function LossList({ title, items }: { title: string; items: string[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <p className="font-medium text-fg text-sm">{title}</p>
      <p className="wrap-anywhere max-h-32 overflow-y-auto whitespace-pre-line font-mono text-sm">{items.join('\n')}</p>
    </div>
  );
}

export async function removeWorktree(projectId: string, tree: Worktree): Promise<void> {
  const chosen = { projectId, worktree: tree.root };
  const losses = await tryTo('look at the worktree', call('git_worktree_losses', chosen));
  if (!losses) return;
  const confirmation = losses.confirmation ?? undefined;
  const description = (
    <div className="flex flex-col gap-3">
      {confirmation
        ? 'Its folder and its space go, and all of this is lost for good.'
        : 'Its folder and its space go. No work is lost.'}
      <LossList title="Uncommitted work" items={losses.uncommitted} />
      <LossList title="New or changed ignored files" items={losses.ignored} />
      <LossList title="Commits on no branch" items={losses.commits} />
      <LossList title="Submodules, with anything not pushed" items={losses.submodules} />
    </div>
  );
  if (
    !(await confirm({
      title: `Remove the worktree ${nameOf(tree)}?`,
      description,
      confirmLabel: 'Remove',
      isDanger: true,
    }))
  )
    return;
  const done = await runTask(projectId, 'Remove worktree', (options) =>
    call('git_worktree_remove', { ...chosen, confirmation }, options),
  );
  if (done)
    toast('Worktree removed', { description: done.keptBranch ? `The branch ${done.keptBranch} is kept.` : undefined });
}
