import type { Conversation } from '@protocol/agents/agents.ts';
import type { Attempt } from '@protocol/agents/attempts.ts';
import { clientIdOf } from '@protocol/caller.ts';
import { formatAmount } from '@protocol/models/policy-rules.ts';
import { ArrowUpRight, CircleStop, GitMerge, Trash2 } from 'lucide-react';
import { type ComponentType, type ReactNode, useState } from 'react';
import { call, useCollection, useItem } from '@/_client/index.ts';
import { Badge, Banner, Button, formatDuration, IconButton, type Tone, tryTo } from '@/_ui/index.ts';
import { InlineRequest, useOnScreen } from '../agent/index.tsx';
import { merge, openSpace, remove } from './actions.tsx';
import type { ViewProps } from './views.tsx';

const TEST_LOOKS = {
  passed: <span className="text-success">Passed</span>,
  failed: <span className="text-danger">Failed</span>,
  none: 'None',
};

function stateOf({ phase, problem, isMerged }: Attempt, conversation?: Conversation | null): [string, Tone] {
  if (phase === 'preparing') return ['Preparing', 'accent'];
  if (conversation?.state === 'working') return ['Working', 'accent'];
  if (problem && !conversation?.isRunning) return ['Failed', 'danger'];
  if (conversation?.state === 'needsYou') return ['Needs you', 'warning'];
  if (phase !== 'idle') return [phase === 'testing' ? 'Testing' : 'Working', 'accent'];
  return isMerged ? ['Merged', 'success'] : ['Done', 'neutral'];
}

function Figures({ attempt: { tests, durationMs, tokens, cost } }: { attempt: Attempt }): ReactNode {
  const figures = {
    Tests: tests ? TEST_LOOKS[tests.status] : 'Not run',
    Time: durationMs ? formatDuration(durationMs) : '–',
    Tokens: tokens ? tokens.toLocaleString('en') : '–',
    Cost: cost === null ? (tokens ? 'No price' : '–') : formatAmount(cost, 'money'),
  };
  return (
    <dl className="grid shrink-0 grid-cols-4 gap-2 border-b px-3 pb-2 text-sm tabular-nums">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt className="text-faint text-xs">{name}</dt>
          <dd className="truncate">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Column({ View, ...props }: Omit<ViewProps, 'isBusy'> & { View: ComponentType<ViewProps> }): ReactNode {
  const { attempt, isVisible } = props;
  const { agentId, worktreeProjectId, number, name, phase, problem } = attempt;
  const conversation = useItem('conversations', agentId, worktreeProjectId);
  const request = useCollection('permissionRequests')?.find(({ caller }) => clientIdOf(caller.id) === agentId);
  const [isMerging, setMerging] = useState(false);
  useOnScreen(agentId, isVisible);
  const isBusy = phase !== 'idle' || conversation?.isRunning === true;
  const [state, tone] = stateOf(attempt, conversation);
  const onMerge = async (): Promise<void> => {
    setMerging(true);
    await tryTo('merge the attempt', merge(attempt));
    setMerging(false);
  };
  return (
    <section
      aria-label={`Attempt ${number}`}
      className="flex min-w-[min(20rem,100%)] flex-1 basis-0 snap-start flex-col"
    >
      <div className="flex h-9 shrink-0 items-center gap-1.5 pr-2 pl-3">
        <span className="text-faint tabular-nums">{number}</span>
        <h3 className="truncate font-medium" data-tip={attempt.branch}>
          {name}
        </h3>
        <Badge tone={tone} className="mr-auto">
          {state}
        </Badge>
        <IconButton
          icon={ArrowUpRight}
          label="Open its space"
          onClick={() => tryTo('open its space', openSpace(attempt))}
        />
        <IconButton icon={Trash2} label="Remove it" onClick={() => tryTo('remove the attempt', remove([attempt]))} />
        {isBusy ? (
          <Button
            size="sm"
            icon={CircleStop}
            onClick={() => tryTo('stop the attempt', call('attempt_stop', { agentId }))}
          >
            Stop
          </Button>
        ) : (
          <Button size="sm" icon={GitMerge} isBusy={isMerging} onClick={onMerge}>
            Merge
          </Button>
        )}
      </div>
      <Figures attempt={attempt} />
      {!isBusy && (problem || conversation?.waitsFor) && (
        <Banner tone={problem ? 'danger' : 'warning'}>{problem?.split('\n')[0] ?? conversation?.waitsFor}</Banner>
      )}
      {request && (
        <div className="max-h-2/3 shrink-0 overflow-y-auto border-b p-2">
          <InlineRequest request={request} isVisible={isVisible} />
        </div>
      )}
      <div className="flex min-h-0 flex-1 flex-col">
        <View {...props} isBusy={isBusy} />
      </div>
    </section>
  );
}
