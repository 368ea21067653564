import { describeHead } from '@protocol/git/git.ts';
import { ArrowDown, ArrowUp, GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand, StatusItem, showView } from '@/_shell/index.ts';
import { formatCount, Spinner } from '@/_ui/index.ts';
import { useTasks } from './actions/tasks.ts';
import { useRepository } from './state.ts';

function Branch({ projectId }: { projectId: string }): ReactNode {
  const repository = useRepository(projectId);
  const task = useTasks(({ tasks }) => tasks.find((each) => each.projectId === projectId && each.controller));
  if (!repository) return null;
  const { changedFiles, operation, ahead, behind, upstream } = repository;
  return (
    <>
      <StatusItem
        icon={GitBranch}
        tooltip="Switch branch"
        tone={operation ? 'warning' : 'neutral'}
        onClick={() => runCommand('git.switchBranch')}
      >
        <span className="max-w-56 truncate">
          {describeHead(repository)}
          {changedFiles > 0 && '*'}
        </span>
        {operation && ` (${operation})`}
      </StatusItem>
      {behind > 0 && (
        <StatusItem
          icon={ArrowDown}
          aria-label={`Pull ${behind}`}
          tooltip={`Pull ${formatCount(behind, 'commit')} from ${upstream}`}
          onClick={() => runCommand('git.pull')}
        >
          {behind}
        </StatusItem>
      )}
      {ahead > 0 && (
        <StatusItem
          icon={ArrowUp}
          aria-label={`Push ${ahead}`}
          tooltip={`Push ${formatCount(ahead, 'commit')} to ${upstream}`}
          onClick={() => runCommand('git.push')}
        >
          {ahead}
        </StatusItem>
      )}
      {task && (
        <StatusItem icon={Spinner} tooltip="Show progress" onClick={() => showView('git')}>
          {task.label}…
        </StatusItem>
      )}
    </>
  );
}

export default function BranchStatus({ projectId }: { projectId: string | null }): ReactNode {
  return projectId && <Branch projectId={projectId} />;
}
