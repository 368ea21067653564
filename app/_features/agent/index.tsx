import { Bot, Columns3, FileDiff, MessageSquarePlus, Radar } from 'lucide-react';
import { lazy, useEffect } from 'react';
import { useCollection, useItem } from '@/_client/index.ts';
import { CommandButton, type Feature, type TabState } from '@/_shell/index.ts';
import { Dot, IconButton, Spinner } from '@/_ui/index.ts';
import { onElementPicked } from '../browser/index.tsx';
import { addCommitBoxAction } from '../git/index.ts';
import { Notifications } from './notifications.tsx';
import { NEW, openConversation, openLatest, PANE, REVIEW_PANE } from './open.ts';
import { watchTyping } from './typing.ts';

export {
  addComposerControl,
  addSlashCommands,
  type ComposerPlace,
  onConversationBegun,
} from './composer/extensions.ts';
export { InlineRequest } from './inline-request.tsx';
export { showConversation, useOnScreen } from './open.ts';
export const ModePicker = lazy(async () => ({ default: (await import('./composer/pickers.tsx')).ModePicker }));

addCommitBoxAction(lazy(() => import('./suggest-message.tsx')));
onElementPicked(async (element) => (await import('./composer/attach-element.ts')).attachElement(element));

function useConversationTab(agentId: string, projectId: string | null): TabState {
  const conversation = useItem('conversations', agentId, projectId ?? '');
  if (!conversation) return {};
  const { title, state, isUnread } = conversation;
  return {
    title,
    icon: state === 'working' ? <Spinner className="size-3.5" /> : undefined,
    tone: state === 'needsYou' ? 'warning' : undefined,
    badge: isUnread && <Dot tone="accent" />,
  };
}

function TypingWatch(): null {
  useEffect(watchTyping, []);
  return null;
}

export const feature: Feature = {
  panes: [
    {
      kind: PANE,
      icon: Bot,
      component: lazy(() => import('./pane/agent-pane.tsx')),
      useTab: ({ key }, projectId) => useConversationTab(key, projectId),
    },
    { kind: REVIEW_PANE, icon: FileDiff, component: lazy(() => import('./review/review-pane.tsx')) },
  ],
  views: [
    {
      id: 'agents',
      title: 'Agents',
      icon: Bot,
      order: 60,
      component: lazy(() => import('./conversation-list.tsx')),
      actions: () => (
        <>
          <CommandButton command="attempt.overview" icon={Radar} label="Overview of all agents" />
          <CommandButton command="attempt.new" icon={Columns3} label="Parallel attempts" />
          <IconButton icon={MessageSquarePlus} label="New conversation" onClick={() => openConversation(NEW)} />
        </>
      ),
      useBadge: (projectId) =>
        useCollection('conversations', projectId)?.filter(
          ({ state, isUnread, isRunning, isAsking }) => isUnread || isAsking || (isRunning && state === 'needsYou'),
        ).length || undefined,
    },
  ],
  commands: [
    {
      id: 'agent.open',
      category: 'Agents',
      title: 'Ask an agent',
      icon: Bot,
      keys: 'Mod+I',
      when: ({ projectId }) => projectId !== null,
      run: () => openLatest(),
    },
    {
      id: 'agent.new',
      category: 'Agents',
      title: 'New conversation',
      icon: MessageSquarePlus,
      opensTab: true,
      when: ({ projectId }) => projectId !== null,
      run: () => openConversation(NEW),
    },
  ],
  settingsPages: [{ id: 'agents', title: 'Agents', icon: Bot, order: 51 }],
  overlays: [Notifications, TypingWatch],
};
