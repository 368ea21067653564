import type { Checkpoint } from '@protocol/git/checkpoints.ts';
import { MARKS } from '@protocol/git/git.ts';
import { call } from '@/_client/index.ts';
import { openPane } from '@/_shell/index.ts';
import { confirm, formatCount, prompt, toast, tryTo } from '@/_ui/index.ts';
import { ChangeMark } from './change-mark.tsx';
import { SkippedList } from './skipped-list.tsx';
import { offerUndo } from './undo.ts';

const MAX_PREVIEWED = 200;

export async function takeCheckpoint(projectId: string): Promise<void> {
  const label = await prompt({
    title: 'Take a checkpoint',
    label: 'Name',
    placeholder: 'Optional',
    confirmLabel: 'Take checkpoint',
    allowEmpty: true,
  });
  if (label === undefined) return;
  const controller = new AbortController();
  const action = { label: 'Cancel', run: () => controller.abort() };
  const dismiss = toast('Taking a checkpoint…', { action, durationMs: Number.POSITIVE_INFINITY });
  const taking = call(
    'checkpoint_create',
    { projectId, label: label.trim() || undefined },
    { signal: controller.signal },
  );
  const skipped = (await tryTo('take a checkpoint', taking.finally(dismiss)))?.skipped;
  if (!skipped) return;
  const description =
    skipped.length > 0
      ? `Left out: ${skipped
          .slice(0, 5)
          .map(({ path }) => path)
          .join(', ')}`
      : undefined;
  toast('Checkpoint taken', { tone: 'success', description });
}

export function showCheckpoint({ checkpointId, label }: Checkpoint): unknown {
  return openPane({ kind: 'checkpoint', key: checkpointId, title: label, isPreview: true, focus: false });
}

/** Shows what would change, and restores if the user agrees. */
export async function restoreCheckpoint({ checkpointId, label }: Checkpoint, paths?: string[]): Promise<void> {
  const preview = await tryTo('preview the restore', call('checkpoint_preview', { checkpointId, paths }));
  if (!preview) return;
  const { changes, leftAlone } = preview;
  const isConfirmed = await confirm({
    title: `Restore “${label}”?`,
    confirmLabel: changes.length > 0 ? `Restore ${formatCount(changes.length, 'file')}` : 'OK',
    description: (
      <div className="flex flex-col gap-3">
        {changes.length > 0 ? 'A checkpoint is taken first, so you can undo this.' : 'There is nothing to restore.'}
        <ul className="max-h-48 overflow-y-auto font-mono text-fg text-sm empty:hidden">
          {changes.slice(0, MAX_PREVIEWED).map(({ path, change }) => (
            <li key={path} className="flex items-center gap-2 py-0.5">
              <ChangeMark mark={MARKS[change]} />
              <span className="truncate">{path}</span>
            </li>
          ))}
          {changes.length > MAX_PREVIEWED && <li>and {changes.length - MAX_PREVIEWED} more</li>}
        </ul>
        <SkippedList title="Left alone" skipped={leftAlone} />
      </div>
    ),
  });
  if (!isConfirmed || changes.length === 0) return;
  const done = await tryTo('restore the checkpoint', call('checkpoint_restore', { checkpointId, paths }));
  const restored = done?.changes.map(({ path }) => path) ?? [];
  if (done && restored.length > 0)
    offerUndo(`Restored ${formatCount(restored.length, 'file')}`, done.undoCheckpointId, restored);
}

export async function deleteCheckpoint({ checkpointId, label }: Checkpoint): Promise<void> {
  if (
    await confirm({
      title: `Delete “${label}”?`,
      description: 'Your files stay as they are.',
      confirmLabel: 'Delete',
      isDanger: true,
    })
  )
    await tryTo('delete the checkpoint', call('checkpoint_delete', { checkpointId }));
}
