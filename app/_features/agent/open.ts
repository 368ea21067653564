import type { Conversation } from '@protocol/agents/agents.ts';
import type { Pane } from '@protocol/workbench/spaces.ts';
import { useEffect } from 'react';
import { call } from '@/_client/index.ts';
import { currentContext, currentPanes, openPane, switchSpace } from '@/_shell/index.ts';

export const PANE = 'agent';
export const REVIEW_PANE = 'agent-review';
/** The key of the pane for a conversation that has not begun. */
export const NEW = 'new';

/** The conversations whose panes are on screen in this window. */
export const onScreen = new Set<string>();

/** How to dismiss the toast that announces a conversation. */
export const announcements = new Map<string, () => void>();

/** While the user can see how a conversation stands, no toast tells them. */
export function useOnScreen(agentId: string, isVisible: boolean): void {
  useEffect(() => {
    if (!isVisible) return;
    onScreen.add(agentId);
    announcements.get(agentId)?.();
    return () => void onScreen.delete(agentId);
  }, [isVisible, agentId]);
}

export function openConversation(agentId: string, title = 'New conversation'): Promise<Pane | undefined> {
  // With no file open it takes the main place, which leaves the one beside it for the page that the agent drives.
  const sibling = currentPanes().find(({ kind }) => kind === PANE);
  const placement = sibling?.placement ?? (currentPanes().some(({ kind }) => kind === 'editor') ? 'beside' : 'main');
  return openPane({ kind: PANE, key: agentId, title, placement, focus: true });
}

/** Opens it in its own project's space. */
export async function showConversation({ agentId, projectId, title }: Conversation): Promise<void> {
  if (currentContext().projectId !== projectId) {
    const space = (await call('space_list', {})).spaces.find((each) => each.projectId === projectId);
    if (!space) return;
    switchSpace(space.spaceId);
  }
  await openConversation(agentId, title);
}

/** The conversation in view, else any that is open, else a new one. */
export function openLatest(): Promise<Pane | undefined> {
  const { activePane } = currentContext();
  const open = currentPanes().filter(({ kind }) => kind === PANE);
  const pane = activePane?.kind === PANE ? activePane : (open.find(({ key }) => onScreen.has(key)) ?? open.at(-1));
  return openConversation(pane?.key ?? NEW, pane?.title);
}

export function openReview(agentId: string, seq: number, path?: string): Promise<Pane | undefined> {
  const placement = currentPanes().find(({ key }) => key === agentId)?.placement === 'main' ? 'beside' : 'main';
  return openPane({
    kind: REVIEW_PANE,
    key: `${agentId}/${seq}`,
    title: 'Review changes',
    placement,
    focus: true,
    reveal: { path },
  });
}
