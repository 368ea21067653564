import type { ToolOutput } from '@api';
import type { FileChange } from '@protocol/files/versions.ts';
import { NOTHING } from '@protocol/git/git.ts';
import { GitBranchPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';
import { Comparison, SidesView } from '@/_features/checkpoint/index.ts';
import { Boundary, CopyButton, ErrorState, formatDateTime, IconButton, Loading } from '@/_ui/index.ts';
import { createBranch } from '../actions/branches.tsx';

export type Commit = ToolOutput<'git_log'>['commits'][number];

interface CommitDetailsProps {
  projectId: string;
  commit: Commit;
  /** A stash keeps its untracked files in a third parent. */
  isStash?: boolean;
  initialPath?: string | undefined;
}

function FileDiff({
  projectId,
  change: { path, oldPath },
  from,
  to,
}: {
  projectId: string;
  change: FileChange;
  from: string;
  to: string;
}): ReactNode {
  return (
    <SidesView
      path={path}
      oldPath={oldPath}
      sides={useQuery('git_read_sides', { projectId, path, oldPath, from, to })}
    />
  );
}

export function CommitDetails({ projectId, commit, isStash, initialPath }: CommitDetailsProps): ReactNode {
  const { parents, subject, message, author, email, authoredAt } = commit;
  const untrackedIn = isStash ? parents[2] : undefined;
  const tracked = useQuery('git_compare', { projectId, from: parents[0], to: commit.commit });
  const untracked = useQuery('git_compare', untrackedIn ? { projectId, to: untrackedIn } : null);
  const extra = (untracked.data?.changes ?? []).map((change): FileChange => ({ ...change, change: 'untracked' }));
  const body = message.replace(/^.*?(\n\n|$)/s, '');
  return (
    <div className="flex size-full min-h-0 min-w-0 flex-1 flex-col">
      <div className="max-h-48 shrink-0 overflow-y-auto border-b px-3 py-2">
        <h2 className="wrap-anywhere font-medium">{subject}</h2>
        <div className="flex items-center gap-1 text-faint text-sm">
          <span className="truncate" data-tip={email}>
            {author}, {formatDateTime(authoredAt)}
          </span>
          <span className="ml-auto font-mono">{commit.commit.slice(0, 7)}</span>
          <CopyButton text={commit.commit} label="Copy the commit's id" />
          <IconButton
            icon={GitBranchPlus}
            label="Create a branch here…"
            onClick={() => createBranch(projectId, commit.commit)}
          />
        </div>
        {body && <p className="wrap-anywhere mt-1 whitespace-pre-wrap text-muted">{body}</p>}
      </div>
      {tracked.error && (
        <ErrorState title="Could not read the commit" message={tracked.error} onRetry={tracked.reload} />
      )}
      {(tracked.isLoading || untracked.isLoading) && <Loading />}
      {tracked.data && !untracked.isLoading && (
        <Boundary>
          <Comparison
            changes={[...tracked.data.changes, ...extra]}
            initialPath={initialPath}
            emptyText="This commit changes no file of the project."
          >
            {(change) => (
              <FileDiff
                projectId={projectId}
                change={change}
                from={parents[0] ?? NOTHING}
                to={(change.change === 'untracked' && untrackedIn) || commit.commit}
              />
            )}
          </Comparison>
        </Boundary>
      )}
    </div>
  );
}
