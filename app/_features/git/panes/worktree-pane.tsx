import { Equal, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import { Badge, DiffView, EmptyState, ErrorState, formatCount, IconButton, Loading, Toolbar } from '@/_ui/index.ts';

export default function WorktreePane({ pane, projectId, isVisible }: PaneProps): ReactNode {
  const { data, error, reload } = useQuery(
    'git_worktree_diff',
    projectId && isVisible ? { projectId, worktree: pane.key } : null,
  );
  if (error) return <ErrorState title="Could not read the worktree" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  return (
    <div className="flex size-full flex-col">
      <Toolbar className="gap-2 pl-3">
        <span className="mr-auto text-muted">
          {formatCount(data.files.length, 'file')} changed since it forked, committed or not
        </span>
        {data.truncated && <Badge tone="warning">Cut short: open the worktree for the rest</Badge>}
        <IconButton icon={RefreshCw} label="Refresh" onClick={reload} />
      </Toolbar>
      {data.files.length > 0 ? (
        <DiffView diff={data.patch} className="min-h-0 flex-1" />
      ) : (
        <EmptyState icon={Equal} title="No changes yet" />
      )}
    </div>
  );
}
