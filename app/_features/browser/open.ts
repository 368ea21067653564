import type { ToolInput } from '@api';
import { BROWSER_PANE, type Tab } from '@protocol/browser/browser.ts';
import type { Pane } from '@protocol/workbench/spaces.ts';
import { Copy, CopyPlus, Pin, PinOff } from 'lucide-react';
import { call, readCollection } from '@/_client/index.ts';
import { currentContext, openPane, type PaneKind, switchSpace } from '@/_shell/index.ts';
import { copyText, type MenuEntry } from '@/_ui/index.ts';

export function tabOf(pane: Pane | undefined): Tab | undefined {
  return pane?.kind === BROWSER_PANE ? readCollection('tabs', pane.spaceId)?.get(pane.key) : undefined;
}

export async function showTab(tabId: string): Promise<void> {
  await openPane({ kind: BROWSER_PANE, key: tabId, title: 'Browser', placement: 'beside' });
}

export async function newTab(request: ToolInput<'tab_open'> = {}): Promise<string> {
  const { tabId, spaceId } = await call('tab_open', { spaceId: currentContext().spaceId, ...request });
  if (spaceId !== currentContext().spaceId) switchSpace(spaceId);
  await showTab(tabId);
  return tabId;
}

/** Shows this space's tab that is at the address, or else a new one beside the editors. It resolves to the tab's id. */
export async function openUrl(url: string): Promise<string> {
  const href = URL.canParse(url) ? new URL(url).href : url;
  const { spaceId } = currentContext();
  const there = (await call('tab_list', {})).tabs.find(
    (tab) => tab.spaceId === spaceId && tab.url === href && !tab.isPrivate,
  );
  if (!there) return newTab({ url });
  await showTab(there.tabId);
  return there.tabId;
}

export function pinEntry({ tabId, pinned, context }: Tab): MenuEntry {
  const run = (): unknown => call('tab_pin', { tabId, pinned: !pinned });
  return (
    context === null && { label: pinned ? 'Unpin from sidebar' : 'Pin to sidebar', icon: pinned ? PinOff : Pin, run }
  );
}

export function tabMenu(pane: Pane): MenuEntry[] {
  const tab = tabOf(pane);
  if (!tab) return [];
  return [
    { label: 'Duplicate', icon: CopyPlus, run: () => newTab({ url: tab.url, like: tab.tabId }) },
    { label: 'Copy address', icon: Copy, run: () => copyText(tab.url) },
    pinEntry(tab),
  ];
}

const closed = new Map<string, Tab>();

/** A closed tab is gone from the server, so what it showed is noted as it closes. A private one is not. */
export const reopen: Pick<PaneKind, 'confirmClose' | 'reopen'> = {
  confirmClose: (pane) => {
    const tab = tabOf(pane);
    if (tab?.context === null) closed.set(pane.key, { ...tab, favicon: null });
    return true;
  },
  reopen: ({ key }) => {
    const tab = closed.get(key);
    closed.delete(key);
    return tab && (tab.pinned ? showTab(key) : newTab({ url: tab.url, profileId: tab.profileId }));
  },
};
