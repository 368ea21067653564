import type { ToolInput } from '@api';
import { BROWSER_PANE } from '@protocol/browser/browser.ts';
import {
  ArrowDownUp,
  ArrowLeft,
  ArrowRight,
  Bug,
  CircleDot,
  EyeOff,
  Globe,
  History,
  MonitorSmartphone,
  RefreshCw,
  RotateCw,
  Search,
  SquareDashedMousePointer,
  SquareTerminal,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import { call } from '@/_client/index.ts';
import { activatePane, type Command, openPane } from '@/_shell/index.ts';
import { isMac } from '@/_ui/index.ts';
import { newTab, openUrl, tabOf } from './open.ts';

export const HISTORY_PANE = 'browser-history';
const ZOOMS = [0.25, 0.33, 0.5, 0.67, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5];

/** What a command can ask a browser pane to show. */
export type Part = 'address' | 'find' | 'console' | 'network' | 'devices' | 'pick' | 'record';

const ICONS: Record<string, Command['icon']> = {
  back: ArrowLeft,
  forward: ArrowRight,
  reload: RotateCw,
  'hard-reload': RefreshCw,
  find: Search,
  zoomIn: ZoomIn,
  zoomOut: ZoomOut,
  console: SquareTerminal,
  network: ArrowDownUp,
  devices: MonitorSmartphone,
  pick: SquareDashedMousePointer,
  record: CircleDot,
  devtools: Bug,
};

type Keys = Command['keys'];

function inTab(
  id: string,
  title: string,
  keys: Keys,
  run: (tabId: string, paneId: string, zoom: number) => unknown,
): Command {
  return {
    ...{ id: `browser.${id}`, title, category: 'Browser', keys, icon: ICONS[id] },
    when: ({ activePane }) => activePane?.kind === BROWSER_PANE,
    run: ({ activePane: pane }) => pane && run(pane.key, pane.paneId, tabOf(pane)?.zoom ?? 1),
  };
}

function go(action: ToolInput<'tab_go'>['action'], title: string, keys?: Keys): Command {
  return inTab(action, title, keys, (tabId) => call('tab_go', { tabId, action }));
}

function show(part: Part, title: string, keys?: Keys): Command {
  return inTab(part, title, keys, (_, paneId) => activatePane(paneId, { reveal: { part }, focus: false }));
}

function zoom(id: string, title: string, keys: Keys, next: (zoom: number) => number | undefined): Command {
  return inTab(id, title, keys, (tabId, _, now) => call('tab_set_site', { tabId, zoom: next(now) ?? now }));
}

export const commands: Command[] = [
  { id: 'browser.open', title: 'Open address', isHidden: true, run: (_, args) => openUrl(String(args?.url)) },
  {
    id: 'browser.newTab',
    title: 'New browser tab',
    icon: Globe,
    keys: 'Mod+Alt+B',
    opensTab: true,
    run: () => newTab(),
  },
  {
    id: 'browser.newPrivateTab',
    title: 'New private tab',
    icon: EyeOff,
    opensTab: true,
    run: () => newTab({ isPrivate: true }),
  },
  {
    ...{ id: 'browser.history', title: 'History', category: 'Browser', icon: History },
    run: () => openPane({ kind: HISTORY_PANE, key: 'history', title: 'Browsing history' }),
  },
  go('back', 'Back', isMac ? 'Mod+[' : 'Alt+ArrowLeft'),
  go('forward', 'Forward', isMac ? 'Mod+]' : 'Alt+ArrowRight'),
  go('reload', 'Reload', 'Mod+R'),
  go('hard-reload', 'Reload without the cache', 'Mod+Shift+R'),
  go('stop', 'Stop loading'),
  show('address', 'Go to address', 'Mod+L'),
  show('find', 'Find in page', 'Mod+F'),
  show('console', 'Console', 'Mod+Shift+J'),
  show('network', 'Network'),
  show('devices', 'Devices and throttling'),
  show('pick', 'Pick an element', 'Mod+Shift+C'),
  show('record', 'Record a test'),
  inTab('devtools', 'DevTools', 'Mod+Alt+I', (tabId) => call('tab_show_devtools', { tabId })),
  zoom('zoomIn', 'Zoom in', 'Mod+=', (now) => ZOOMS.find((each) => each > now)),
  zoom('zoomOut', 'Zoom out', 'Mod+-', (now) => ZOOMS.findLast((each) => each < now)),
  zoom('zoomReset', 'Actual size', 'Mod+0', () => 1),
];
