import { BROWSER_PANE, DEVTOOLS_PANE } from '@protocol/browser/browser.ts';
import type { Pane } from '@protocol/workbench/spaces.ts';
import { Bug, EyeOff, Globe, History, Plus } from 'lucide-react';
import { lazy } from 'react';
import { useItem } from '@/_client/index.ts';
import { CommandButton, type Feature, type TabState } from '@/_shell/index.ts';
import { Spinner } from '@/_ui/index.ts';
import { commands, HISTORY_PANE } from './commands.ts';
import { Favicon, nameOf } from './labels.tsx';
import { reopen, tabMenu } from './open.ts';

export {
  type NativeViewProps,
  onElementPicked,
  registerNativeView,
  registerTabSlot,
  type TabSlotProps,
} from './slots.ts';

function useBrowserTab({ key, spaceId }: Pane): TabState {
  const tab = useItem('tabs', key, spaceId);
  if (!tab) return {};
  const icon = tab.isPrivate ? <EyeOff className="size-3.5 text-purple" /> : <Favicon tab={tab} />;
  const isLoading = tab.progress !== null && !tab.failure;
  return {
    title: nameOf(tab),
    tooltip: tab.url.slice(0, 300),
    icon: isLoading ? <Spinner className="size-3.5" /> : icon,
  };
}

function useDevToolsTab({ key, spaceId }: Pane): TabState {
  const tab = useItem('tabs', key, spaceId);
  return tab ? { title: `DevTools: ${nameOf(tab)}` } : {};
}

export const feature: Feature = {
  panes: [
    {
      kind: BROWSER_PANE,
      icon: Globe,
      component: lazy(() => import('./pane/browser-pane.tsx')),
      useTab: useBrowserTab,
      tabMenu,
      ...reopen,
    },
    {
      kind: DEVTOOLS_PANE,
      icon: Bug,
      component: lazy(() => import('./pane/devtools-pane.tsx')),
      useTab: useDevToolsTab,
      reopen: false,
    },
    { kind: HISTORY_PANE, icon: History, component: lazy(() => import('./library/history-pane.tsx')) },
  ],
  views: [
    {
      id: 'browser',
      title: 'Browser tabs',
      icon: Globe,
      order: 60,
      component: lazy(() => import('./library/tabs-view.tsx')),
      actions: () => (
        <>
          <CommandButton command="browser.history" icon={History} label="Browsing history" />
          <CommandButton command="browser.newTab" icon={Plus} label="New browser tab" />
        </>
      ),
    },
  ],
  commands,
  settingsPages: [
    {
      id: 'browser',
      title: 'Browser',
      icon: Globe,
      order: 47,
      keywords: 'profiles cookies chromium history',
      component: lazy(() => import('./library/profiles-page.tsx')),
    },
  ],
  welcomeActions: [
    {
      title: 'Open a browser tab',
      description: 'A Chromium that runs beside your dev server.',
      icon: Globe,
      order: 50,
      command: 'browser.newTab',
    },
  ],
};
