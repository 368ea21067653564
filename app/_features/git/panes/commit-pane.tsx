import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import { ErrorState, Loading } from '@/_ui/index.ts';
import { CommitDetails } from './commit-details.tsx';

export default function CommitPane({ pane: { key, params }, projectId }: PaneProps): ReactNode {
  const { data, error, reload } = useQuery('git_show', projectId ? { projectId, ref: key } : null);
  if (error) return <ErrorState title="Could not read the commit" message={error} onRetry={reload} />;
  if (!data || !projectId) return <Loading />;
  return (
    <CommitDetails
      projectId={projectId}
      commit={data}
      isStash={params.isStash === true}
      initialPath={params.path as string | undefined}
    />
  );
}
