import { describeHead, MAX_LISTED_FILES, type Operation } from '@protocol/git/git.ts';
import { ArrowDown, ArrowUp, Check, CloudUpload, GitBranch, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCollection, useItem } from '@/_client/index.ts';
import { CommandButton, runCommand, type ViewProps } from '@/_shell/index.ts';
import { Banner, Button, EmptyState, ErrorState, formatCount, Loading } from '@/_ui/index.ts';
import type { Repository } from '../state.ts';
import { ChangesTree } from './changes-tree.tsx';
import { CommitBox } from './commit-box.tsx';
import { Stashes, Worktrees } from './sections.tsx';
import { TaskList } from './task-list.tsx';

const UNDER_WAY: Record<Operation, string> = {
  merge: 'Merging',
  rebase: 'Rebasing',
  'cherry-pick': 'Cherry-picking',
  revert: 'Reverting',
  am: 'Applying patches',
};

function BranchBar({ repository }: { repository: Repository }): ReactNode {
  const { branch, commit, upstream, ahead, behind } = repository;
  const transfers = [
    { verb: 'Pull', icon: ArrowDown, tip: `Pull from ${upstream}`, count: behind },
    { verb: 'Push', icon: ArrowUp, tip: `Push to ${upstream}`, count: ahead },
  ];
  return (
    <div className="flex h-7 shrink-0 items-center gap-0.5 px-2">
      <Button
        variant="ghost"
        size="sm"
        icon={GitBranch}
        data-tip="Switch branch"
        className="mr-auto min-w-0 shrink! px-1.5!"
        onClick={() => runCommand('git.switchBranch')}
      >
        <span className="truncate text-fg">{describeHead(repository)}</span>
      </Button>
      {upstream ? (
        <>
          <CommandButton command="git.fetch" icon={RefreshCw} label="Fetch" />
          {transfers.map(({ verb, icon, tip, count }) => (
            <Button
              key={verb}
              variant="ghost"
              size="sm"
              icon={icon}
              aria-label={`${verb} ${count}`}
              data-tip={tip}
              className="gap-0.5! px-1!"
              onClick={() => runCommand(`git.${verb.toLowerCase()}`)}
            >
              {count}
            </Button>
          ))}
        </>
      ) : (
        branch && commit && <CommandButton command="git.push" icon={CloudUpload} label="Publish branch" />
      )}
    </div>
  );
}

function OperationBanner({ operation, conflicts }: { operation: Operation; conflicts: number }): ReactNode {
  const actions = (
    <>
      <Button size="sm" onClick={() => runCommand('git.abortOperation')}>
        Abort…
      </Button>
      {operation !== 'merge' && (
        <Button
          size="sm"
          variant="primary"
          disabled={conflicts > 0}
          onClick={() => runCommand('git.continueOperation')}
        >
          Continue
        </Button>
      )}
    </>
  );
  return (
    <Banner tone="warning" className="mb-1 border-t" actions={actions}>
      {UNDER_WAY[operation]}: {conflicts > 0 ? `${formatCount(conflicts, 'file')} to resolve` : 'no conflicts left'}
    </Banner>
  );
}

export default function GitView({ projectId, isVisible }: ViewProps): ReactNode {
  const state = useItem('gitStates', projectId, projectId);
  const files = useCollection('gitFiles', projectId);
  if (!state || !files) return <Loading />;
  if (state.state === 'failed')
    return (
      <ErrorState
        title="Git cannot read this project"
        message={state.error}
        onRetry={() => runCommand('git.refresh')}
      />
    );
  if (state.state === 'none') {
    return (
      <EmptyState
        icon={GitBranch}
        title="Not a git repository"
        description="Start one to commit, branch and share this project."
      >
        <Button variant="primary" data-autofocus onClick={() => runCommand('git.init')}>
          Initialise repository
        </Button>
      </EmptyState>
    );
  }
  const conflicts = files.filter(({ conflict }) => conflict).length;
  return (
    <div className="flex size-full min-h-0 flex-col">
      {state.operation && <OperationBanner operation={state.operation} conflicts={conflicts} />}
      <BranchBar repository={state} />
      <CommitBox repository={state} files={files} />
      <TaskList projectId={projectId} />
      {state.changedFiles > MAX_LISTED_FILES && (
        <Banner tone="warning" className="border-t">
          Only {files.length.toLocaleString('en')} of {formatCount(state.changedFiles, 'changed file')} are listed. Is a
          folder missing from .gitignore?
        </Banner>
      )}
      {files.length > 0 ? (
        <ChangesTree projectId={projectId} files={files} />
      ) : (
        <EmptyState
          icon={Check}
          title="No changes"
          description={state.commit ? 'The files match the last commit.' : 'Add a file to make the first commit.'}
        />
      )}
      {state.stashes > 0 && <Stashes projectId={projectId} isVisible={isVisible} count={state.stashes} />}
      {state.commit && <Worktrees projectId={projectId} isVisible={isVisible} />}
    </div>
  );
}
