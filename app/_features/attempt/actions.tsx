import type { Attempt } from '@protocol/agents/attempts.ts';
import { call } from '@/_client/index.ts';
import { switchSpace } from '@/_shell/index.ts';
import { confirm, formatCount, toast } from '@/_ui/index.ts';
import { showConflict } from '../git/index.ts';

const MAX_LOSSES_SHOWN = 200;

export async function openSpace({ path }: Attempt): Promise<void> {
  switchSpace((await call('project_open', { path })).spaceId);
}

export async function merge({ agentId, number }: Attempt): Promise<void> {
  const { conflicts } = await call('attempt_merge', { agentId });
  if (conflicts[0]) {
    toast(`Attempt ${number} is merged, with ${formatCount(conflicts.length, 'conflict')} to resolve`, {
      tone: 'warning',
    });
    return showConflict(conflicts[0]);
  }
  toast(`Attempt ${number} is merged`, {
    tone: 'success',
    description: `Its changes are in your files, uncommitted. The checkpoint “Before merging attempt ${number}” undoes that.`,
  });
}

export async function remove(attempts: Attempt[]): Promise<void> {
  const isSure = await confirm({
    title: `Remove ${formatCount(attempts.length, 'attempt')}?`,
    description: 'Worktrees, spaces and conversations go. What each attempt changed is kept on its branch.',
    confirmLabel: 'Remove',
  });
  if (!isSure) return;
  const { attempts: removals } = await call('attempt_remove', { agentIds: attempts.map(({ agentId }) => agentId) });
  const held = removals.filter(({ losses }) => losses.length > 0);
  const lines = held.flatMap(({ agentId, losses }) =>
    losses.map((loss) => `Attempt ${attempts.find((each) => each.agentId === agentId)?.number}: ${loss}`),
  );
  const description = (
    <>
      No branch can keep these, such as ignored files and unsaved edits ({lines.length} in all).
      <span className="wrap-anywhere mt-2 block max-h-40 overflow-y-auto whitespace-pre-line font-mono text-sm">
        {lines.slice(0, MAX_LOSSES_SHOWN).join('\n')}
      </span>
    </>
  );
  if (
    held.length > 0 &&
    (await confirm({ title: 'Lose these for good?', description, confirmLabel: 'Remove', isDanger: true }))
  ) {
    const agentIds = held.map(({ agentId }) => agentId);
    removals.push(...(await call('attempt_remove', { agentIds, force: true })).attempts);
  }
  const branches = removals.flatMap(({ keptBranch }) => keptBranch ?? []);
  if (branches.length > 0) toast('The work is kept', { description: `On ${branches.join(', ')}.` });
}
