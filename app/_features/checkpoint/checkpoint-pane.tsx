import type { Checkpoint } from '@protocol/git/checkpoints.ts';
import { History, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCollection } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import { GonePane } from '@/_shell/index.ts';
import { Button, ErrorState, formatRelativeTime, Loading, Select, Toolbar, ToolbarTitle } from '@/_ui/index.ts';
import { restoreCheckpoint } from './actions.tsx';
import Comparison from './comparison.tsx';
import SidesView from './sides-view.tsx';
import { SkippedList } from './skipped-list.tsx';
import { useLiveQuery } from './use-live-query.ts';

interface Compared {
  checkpoint: Checkpoint;
  toCheckpointId: string | undefined;
  isVisible: boolean;
}

function FileDiff({ checkpoint, toCheckpointId, isVisible, path }: Compared & { path: string }): ReactNode {
  const { checkpointId, projectId } = checkpoint;
  const sides = useLiveQuery('checkpoint_read_sides', { checkpointId, toCheckpointId, path }, { projectId, isVisible });
  return (
    <SidesView path={path} sides={sides}>
      <Button size="sm" variant="ghost" icon={RotateCcw} onClick={() => restoreCheckpoint(checkpoint, [path])}>
        Restore this file…
      </Button>
    </SidesView>
  );
}

function Changes(props: Compared): ReactNode {
  const { checkpoint, toCheckpointId, isVisible } = props;
  const { checkpointId, projectId } = checkpoint;
  const { data, error, reload } = useLiveQuery(
    'checkpoint_compare',
    { checkpointId, toCheckpointId },
    { projectId, isVisible },
  );
  if (error) return <ErrorState title="Could not compare" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  const emptyText = toCheckpointId
    ? 'Both checkpoints hold the same files.'
    : 'No file has changed since this checkpoint.';
  return (
    <Comparison changes={data.changes} emptyText={emptyText}>
      {({ path }) => <FileDiff {...props} path={path} />}
    </Comparison>
  );
}

export default function CheckpointPane({ pane, projectId, isVisible }: PaneProps): ReactNode {
  const all = useCollection('checkpoints', projectId ?? '');
  const [other, setOther] = useState('');
  if (!all) return <Loading />;
  const checkpoint = all.find(({ checkpointId }) => checkpointId === pane.key);
  if (!checkpoint)
    return (
      <GonePane
        paneId={pane.paneId}
        icon={History}
        title="This checkpoint is gone"
        description="It was deleted, or pruned to make room."
      />
    );
  const options = all
    .filter((each) => each !== checkpoint)
    .sort((a, b) => b.createdAt - a.createdAt)
    .map(({ checkpointId, label, createdAt }) => ({
      value: checkpointId,
      label: `${label} (${formatRelativeTime(createdAt)})`,
    }));
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <ToolbarTitle icon={<History className="text-faint" />} detail={formatRelativeTime(checkpoint.createdAt)}>
          {checkpoint.label}
        </ToolbarTitle>
        <span aria-hidden className="mr-1 shrink-0 text-faint text-sm">
          Compare with
        </span>
        <Select
          aria-label="Compare with"
          className="w-44"
          value={other}
          onChange={setOther}
          options={[{ value: '', label: 'The files now' }, ...options]}
        />
        <Button size="sm" variant="primary" icon={RotateCcw} onClick={() => restoreCheckpoint(checkpoint)}>
          Restore all…
        </Button>
      </Toolbar>
      <div className="border-b px-3 py-2 empty:hidden">
        <SkippedList title="Not in this checkpoint" skipped={checkpoint.skipped} />
      </div>
      <Changes key={other} checkpoint={checkpoint} toCheckpointId={other || undefined} isVisible={isVisible} />
    </div>
  );
}
