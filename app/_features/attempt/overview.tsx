import type { PermissionRequest } from '@protocol/access/permissions.ts';
import type { Conversation } from '@protocol/agents/agents.ts';
import { clientIdOf } from '@protocol/caller.ts';
import clsx from 'clsx';
import { CircleAlert, CircleCheck, CircleStop, Plug, Radar } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCollection, useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import {
  Badge,
  Button,
  EmptyState,
  ErrorState,
  formatRelativeTime,
  IconButton,
  Loading,
  Spinner,
  Toolbar,
  tryTo,
} from '@/_ui/index.ts';
import { InlineRequest, showConversation } from '../agent/index.tsx';

/** Of each space's finished conversations, those shown at first. */
const FEW = 3;
const RANKS = { needsYou: 0, working: 1, done: 2 };
const ICONS = {
  needsYou: <CircleAlert className="text-warning" />,
  working: <Spinner className="text-accent-text" />,
  done: <CircleCheck className="text-faint" />,
};

interface Shared {
  requests: PermissionRequest[];
  isVisible: boolean;
}

function Requests({ requests: [request], isVisible }: Shared): ReactNode {
  if (!request) return null;
  return (
    <div className="px-2 pb-2">
      <InlineRequest request={request} isVisible={isVisible} />
    </div>
  );
}

function AgentRow({
  conversation,
  workers,
  ...shared
}: Shared & { conversation: Conversation; workers: Conversation[] }): ReactNode {
  const { agentId, title, model, acp, state, waitsFor, activity, plan, isRunning, isUnread, updatedAt } = conversation;
  const doing =
    activity ??
    (workers.length > 0 ? `Waiting for its workers: ${workers.map((each) => each.title).join(', ')}` : null);
  const step = plan.find(({ status }) => status === 'in_progress')?.text;
  const line = waitsFor ?? (isRunning ? (doing ?? step ?? 'Working') : `Done ${formatRelativeTime(updatedAt)}`);
  return (
    <li>
      <div className="flex items-center gap-1 pr-2">
        <button
          type="button"
          onClick={() => tryTo('open the conversation', showConversation(conversation))}
          className="flex min-h-12 min-w-0 flex-1 items-center gap-3 rounded-lg px-3 py-1.5 text-left -outline-offset-2 hover:bg-hover"
        >
          {ICONS[state]}
          <span className="flex min-w-0 flex-1 flex-col">
            <span className={clsx('truncate', isUnread ? 'font-semibold' : 'font-medium')}>{title}</span>
            <span className="wrap-anywhere line-clamp-2 text-muted text-sm">{line}</span>
          </span>
          <span className="@max-md:hidden max-w-48 truncate text-faint text-sm">{acp?.name ?? model}</span>
        </button>
        {isRunning && (
          <IconButton
            size="md"
            icon={CircleStop}
            label={`Stop ${title}`}
            onClick={() => tryTo('stop it', call('agent_stop', { agentId }))}
          />
        )}
      </div>
      <Requests {...shared} />
    </li>
  );
}

function SpaceSection({ name, all, requests, isVisible }: Shared & { name: string; all: Conversation[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const roots = all
    .filter(({ parentId }) => !parentId)
    .sort((a, b) => RANKS[a.state] - RANKS[b.state] || b.updatedAt - a.updatedAt);
  const shown = showsAll ? roots : roots.slice(0, roots.filter(({ state }) => state !== 'done').length + FEW);
  const outsiders = new Map(
    requests.flatMap(({ caller }) => (caller.kind === 'agent' ? [] : [[caller.id, caller.name]])),
  );
  return (
    <section aria-label={name}>
      <h3 className="mb-1.5 truncate px-1 font-medium text-muted text-sm">{name}</h3>
      <ul className="divide-y rounded-lg border">
        {[...outsiders].map(([id, callerName]) => (
          <li key={id}>
            <p className="flex h-10 items-center gap-3 px-3 font-medium">
              <Plug className="text-warning" /> {callerName}
            </p>
            <Requests requests={requests.filter(({ caller }) => caller.id === id)} isVisible={isVisible} />
          </li>
        ))}
        {shown.map((conversation) => (
          <AgentRow
            key={conversation.agentId}
            conversation={conversation}
            workers={all.filter(({ parentId, isRunning }) => isRunning && parentId === conversation.agentId)}
            requests={requests.filter(({ caller }) => clientIdOf(caller.id) === conversation.agentId)}
            isVisible={isVisible}
          />
        ))}
      </ul>
      {shown.length < roots.length && (
        <Button variant="ghost" size="sm" className="mt-1" onClick={() => setShowsAll(true)}>
          Show {roots.length - shown.length} more
        </Button>
      )}
    </section>
  );
}

/** Every agent of every space, those that need the user first. */
export default function Overview({ isVisible }: PaneProps): ReactNode {
  // The server loads conversations as they are asked for. After this call they are all in the collection.
  const loaded = useQuery('agent_overview', {});
  const conversations = useCollection('conversations');
  const spaces = useCollection('spaces');
  const requests = useCollection('permissionRequests') ?? [];
  if (loaded.error)
    return <ErrorState title="Could not list the agents" message={loaded.error} onRetry={loaded.reload} />;
  if (!loaded.data || !conversations || !spaces) return <Loading />;
  const sections = [...new Map(spaces.map(({ projectId, name }) => [projectId, name]))]
    .map(([projectId, name]) => ({
      name,
      projectId,
      all: conversations.filter((each) => each.projectId === projectId),
      requests: requests.filter((each) => each.projectId === projectId),
    }))
    .filter((section) => section.all.length + section.requests.length > 0)
    .map((section) => ({
      ...section,
      rank: section.requests.length > 0 ? 0 : Math.min(...section.all.map(({ state }) => RANKS[state])),
    }))
    .sort((a, b) => a.rank - b.rank);
  if (sections.length === 0)
    return (
      <EmptyState icon={Radar} title="No agents yet" description="The conversations of every space appear here." />
    );
  const count = (state: Conversation['state']): number =>
    sections.flatMap(({ all }) => all).filter((each) => !each.parentId && each.state === state).length;
  const outsiders = new Set(requests.flatMap(({ caller }) => (caller.kind === 'agent' ? [] : caller.id)));
  const waiting = count('needsYou') + outsiders.size;
  return (
    <div className="@container flex size-full flex-col">
      <Toolbar>
        <Badge tone={waiting > 0 ? 'warning' : 'neutral'}>{waiting} waiting for you</Badge>
        <Badge tone={count('working') > 0 ? 'accent' : 'neutral'}>{count('working')} working</Badge>
        <Badge>{count('done')} done</Badge>
      </Toolbar>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-4 p-3">
          {sections.map(({ projectId, rank: _rank, ...section }) => (
            <SpaceSection key={projectId} {...section} isVisible={isVisible} />
          ))}
        </div>
      </div>
    </div>
  );
}
