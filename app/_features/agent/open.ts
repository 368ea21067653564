import type { Pane } from '@protocol/spaces.ts';
import { currentContext, currentPanes, openPane } from '@/_shell/index.ts';

export const PANE = 'agent';
export const REVIEW_PANE = 'agent-review';
/** The key of the pane for a conversation that has not begun. */
export const NEW = 'new';

/** The conversations whose panes are on screen in this window. */
export const onScreen = new Set<string>();

/** How to dismiss the toast that announces a conversation. */
export const announcements = new Map<string, () => void>();

export function openConversation(agentId: string, title = 'New conversation'): Promise<Pane | undefined> {
  return openPane({ kind: PANE, key: agentId, title, placement: 'beside', focus: true });
}

/** The conversation in view, else any that is open, else a new one. */
export function openLatest(): Promise<Pane | undefined> {
  const { activePane } = currentContext();
  const open = currentPanes().filter(({ kind }) => kind === PANE);
  const pane = activePane?.kind === PANE ? activePane : (open.find(({ key }) => onScreen.has(key)) ?? open.at(-1));
  return openConversation(pane?.key ?? NEW, pane?.title);
}

export function openReview(agentId: string, seq: number, path?: string): Promise<Pane | undefined> {
  return openPane({
    kind: REVIEW_PANE,
    key: `${agentId}/${seq}`,
    title: 'Review changes',
    focus: true,
    reveal: { path },
  });
}
