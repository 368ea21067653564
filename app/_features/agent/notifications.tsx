import type { Conversation } from '@protocol/agents/agents.ts';
import { useEffect } from 'react';
import { readCollection, watchCollection } from '@/_client/index.ts';
import { toast } from '@/_ui/index.ts';
import { announcements, onScreen, showConversation } from './open.ts';

function announce(conversation: Conversation): void {
  const { agentId, title, state, isRunning } = conversation;
  const news = state === 'needsYou' ? 'An agent needs you' : 'An agent is done';
  if (!document.hasFocus() && window.Notification?.permission === 'granted') {
    new Notification(news, { body: title, tag: agentId }).onclick = (): void => {
      window.focus();
      void showConversation(conversation);
    };
  }
  // While it runs, what it needs is leave, and that has a card of its own.
  if (isRunning || onScreen.has(agentId)) return;
  const action = { label: 'Open', run: (): Promise<void> => showConversation(conversation) };
  const tone = state === 'needsYou' ? 'warning' : 'success';
  announcements.set(agentId, toast(news, { id: agentId, tone, description: title, action }));
}

/** Tells the user when a conversation, in any project, needs them or has finished. */
export function Notifications(): null {
  useEffect(() => {
    let before = readCollection('conversations');
    return watchCollection('conversations', undefined, () => {
      const now = readCollection('conversations');
      for (const conversation of now?.values() ?? []) {
        const { agentId, state, isUnread, parentId } = conversation;
        const hasStopped = before?.get(agentId)?.state === 'working' && state !== 'working';
        if (hasStopped && !parentId && (state === 'needsYou' || isUnread)) announce(conversation);
      }
      before = now;
    });
  }, []);
  return null;
}
