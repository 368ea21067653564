import { Bookmark, Clock, History, RotateCcw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCollection } from '@/_client/index.ts';
import { useActivePane, type ViewProps } from '@/_shell/index.ts';
import {
  Button,
  EmptyState,
  formatDateTime,
  formatRelativeTime,
  IconButton,
  ListRow,
  Loading,
  VirtualList,
} from '@/_ui/index.ts';
import { deleteCheckpoint, restoreCheckpoint, showCheckpoint, takeCheckpoint } from './actions.tsx';

export default function CheckpointsView({ projectId }: ViewProps): ReactNode {
  const checkpoints = useCollection('checkpoints', projectId)?.toSorted((a, b) => b.createdAt - a.createdAt);
  const shownId = useActivePane()?.key;
  if (!checkpoints) return <Loading />;
  if (checkpoints.length === 0) {
    return (
      <EmptyState
        icon={History}
        title="No checkpoints yet"
        description="A checkpoint saves every file, so that any later change can be undone. One is taken before each agent turn."
      >
        <Button variant="primary" data-autofocus onClick={() => takeCheckpoint(projectId)}>
          Take a checkpoint
        </Button>
      </EmptyState>
    );
  }
  return (
    <VirtualList items={checkpoints} getKey={({ checkpointId }) => checkpointId}>
      {(checkpoint) => {
        const Glyph = checkpoint.isAutomatic ? Clock : Bookmark;
        return (
          <ListRow
            icon={<Glyph className={checkpoint.isAutomatic ? 'size-3.5 text-faint' : 'size-3.5 text-accent-text'} />}
            data-tip={`${checkpoint.label}, ${formatDateTime(checkpoint.createdAt)}`}
            isSelected={checkpoint.checkpointId === shownId}
            onClick={() => showCheckpoint(checkpoint)}
            trailing={formatRelativeTime(checkpoint.createdAt)}
            actions={
              <>
                <IconButton size="xs" icon={RotateCcw} label="Restore…" onClick={() => restoreCheckpoint(checkpoint)} />
                <IconButton size="xs" icon={Trash2} label="Delete…" onClick={() => deleteCheckpoint(checkpoint)} />
              </>
            }
          >
            {checkpoint.label}
          </ListRow>
        );
      }}
    </VirtualList>
  );
}
