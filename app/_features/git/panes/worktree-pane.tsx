import type { FileChange } from '@protocol/files/versions.ts';
import { WORKING_TREE } from '@protocol/git/git.ts';
import type { ReactNode } from 'react';
import { Comparison, SidesView, useLiveQuery } from '@/_features/checkpoint/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import { ErrorState, Loading } from '@/_ui/index.ts';

interface FileDiffProps {
  change: FileChange;
  base: string;
  watched: { projectId: string; isVisible: boolean };
}

function FileDiff({ change: { path, oldPath }, base, watched }: FileDiffProps): ReactNode {
  const sides = useLiveQuery(
    'git_read_sides',
    { projectId: watched.projectId, path, oldPath, from: base, to: WORKING_TREE },
    watched,
  );
  return <SidesView path={path} oldPath={oldPath} sides={sides} />;
}

/** All that a worktree changed since it forked. The pane's key is the worktree's own project. */
export default function WorktreePane({ pane, projectId, isVisible }: PaneProps): ReactNode {
  const watched = { projectId: pane.key, isVisible };
  const { data, error, reload } = useLiveQuery(
    'git_worktree_diff',
    projectId ? { projectId, worktree: pane.key } : null,
    watched,
  );
  if (error) return <ErrorState title="Could not read the worktree" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  return (
    <div className="flex size-full flex-col">
      <Comparison changes={data.files} emptyText="The worktree has changed nothing since it forked.">
        {(change) => <FileDiff change={change} base={data.base} watched={watched} />}
      </Comparison>
    </div>
  );
}
