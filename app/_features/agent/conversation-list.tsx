import type { Conversation } from '@protocol/agents/agents.ts';
import { Bot, CircleAlert, Ellipsis, MessageSquare, SearchX } from 'lucide-react';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { useCollection, useQuery } from '@/_client/index.ts';
import { useActivePane, type ViewProps } from '@/_shell/index.ts';
import {
  Badge,
  Button,
  Dot,
  EmptyState,
  ErrorState,
  formatRelativeTime,
  IconButton,
  ListRow,
  Loading,
  Menu,
  SearchInput,
  Spinner,
  showMenu,
} from '@/_ui/index.ts';
import { conversationMenu } from './actions.ts';
import { NEW, openConversation } from './open.ts';

const PAGE = 100;
const ICONS = {
  working: <Spinner className="size-3.5 text-accent-text" />,
  needsYou: <CircleAlert className="size-3.5 text-warning" />,
  done: <MessageSquare className="size-3.5 text-faint" />,
};

function Row({ conversation, isSelected }: { conversation: Conversation; isSelected: boolean }): ReactNode {
  const { agentId, title, state, isUnread, updatedAt } = conversation;
  const trailing = {
    working: 'Working',
    needsYou: <Badge tone="warning">Needs you</Badge>,
    done: isUnread ? (
      <>
        <Dot tone="accent" /> Unread
      </>
    ) : (
      formatRelativeTime(updatedAt)
    ),
  };
  return (
    <ListRow
      icon={ICONS[state]}
      isSelected={isSelected}
      trailing={trailing[state]}
      onClick={() => openConversation(agentId, title)}
      onContextMenu={(event) => showMenu(event, conversationMenu(conversation))}
      actions={
        <Menu align="end" items={() => conversationMenu(conversation)}>
          <IconButton size="xs" icon={Ellipsis} label={`Actions for ${title}`} />
        </Menu>
      }
    >
      <span className={isUnread ? 'font-semibold' : undefined}>{title}</span>
    </ListRow>
  );
}

export default function ConversationList({ projectId }: ViewProps): ReactNode {
  const conversations = useCollection('conversations', projectId);
  const activeKey = useActivePane()?.key;
  const [typed, setTyped] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const query = useDeferredValue(typed.trim());
  const found = useQuery('agent_list', query ? { projectId, query } : null);
  if (!conversations) return <Loading />;
  if (conversations.length === 0) {
    return (
      <EmptyState
        icon={Bot}
        title="No conversations yet"
        description="Ask for a change, watch it being made, and keep or undo it."
      >
        <Button variant="primary" onClick={() => openConversation(NEW)}>
          Start a conversation
        </Button>
      </EmptyState>
    );
  }
  const matches = query && found.data ? new Set(found.data.conversations.map(({ agentId }) => agentId)) : undefined;
  const shown = conversations
    .filter(({ agentId, parentId }) => matches?.has(agentId) ?? !parentId)
    .sort((a, b) => b.updatedAt - a.updatedAt);
  return (
    <div className="flex size-full min-h-0 flex-col">
      <SearchInput
        data-autofocus
        label="Search conversations"
        maxLength={200}
        value={typed}
        onChange={setTyped}
        className="mx-2 mb-2 shrink-0"
      />
      {query && found.error ? (
        <ErrorState title="The search failed" message={found.error} onRetry={found.reload} />
      ) : shown.length === 0 ? (
        <EmptyState
          icon={SearchX}
          title="No conversation matches"
          description="No title or message holds those words."
        />
      ) : (
        <div data-rows className="flex min-h-0 flex-1 flex-col overflow-y-auto pb-2">
          {shown.slice(0, limit).map((conversation) => (
            <Row
              key={conversation.agentId}
              conversation={conversation}
              isSelected={conversation.agentId === activeKey}
            />
          ))}
          {shown.length > limit && (
            <Button variant="ghost" size="sm" className="m-1" onClick={() => setLimit(limit + PAGE)}>
              Show older
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
