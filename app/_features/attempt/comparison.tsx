import { Columns3 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCollection } from '@/_client/index.ts';
import { type PaneProps, runCommand } from '@/_shell/index.ts';
import { Button, EmptyState, Loading, SegmentedControl, Toolbar, ToolbarTitle, tryTo } from '@/_ui/index.ts';
import { remove } from './actions.tsx';
import { Column } from './column.tsx';
import { AppView, ChangesView, TestsView } from './views.tsx';

const VIEWS = { app: AppView, changes: ChangesView, tests: TestsView };
const OPTIONS = [
  { value: 'app', label: 'App' },
  { value: 'changes', label: 'Changes' },
  { value: 'tests', label: 'Tests' },
] as const;

/** The attempts at one task, side by side. The pane's key is their group. */
export default function Comparison({ pane, projectId, isVisible }: PaneProps): ReactNode {
  const attempts = useCollection('attempts', projectId ?? '')?.filter(({ groupId }) => groupId === pane.key);
  const [view, setView] = useState<keyof typeof VIEWS>('app');
  if (!attempts) return <Loading />;
  if (!attempts[0]) {
    return (
      <EmptyState icon={Columns3} title="These attempts have been removed">
        <Button onClick={() => runCommand('attempt.new')}>Start others</Button>
      </EmptyState>
    );
  }
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <ToolbarTitle>
          <span data-tip={attempts[0].task}>{attempts[0].task}</span>
        </ToolbarTitle>
        <SegmentedControl label="Compare" value={view} options={OPTIONS} onChange={setView} />
        <Button
          size="sm"
          variant={attempts.some(({ isMerged }) => isMerged) ? 'primary' : 'secondary'}
          onClick={() => tryTo('remove the attempts', remove(attempts))}
        >
          Clean up
        </Button>
      </Toolbar>
      <div className="flex min-h-0 flex-1 snap-x divide-x overflow-x-auto">
        {attempts.map((attempt) => (
          <Column key={attempt.agentId} View={VIEWS[view]} {...{ attempt, pane, isVisible }} />
        ))}
      </div>
    </div>
  );
}
