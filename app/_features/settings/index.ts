import { Keyboard, Settings, SlidersHorizontal } from 'lucide-react';
import { lazy } from 'react';
import { type Feature, openPane } from '@/_shell/index.ts';

const open = (reveal: Record<string, unknown> | undefined): Promise<unknown> =>
  openPane({ kind: 'settings', key: 'settings', title: 'Settings', reveal });

/** `runCommand('settings.open', { page })` or `{ query }` opens a page or a search. */
export const feature: Feature = {
  panes: [{ kind: 'settings', icon: Settings, component: lazy(() => import('./settings-pane.tsx')) }],
  commands: [
    { id: 'settings.open', title: 'Open settings', icon: Settings, keys: 'Mod+,', run: (_, args) => open(args) },
    { id: 'settings.shortcuts', title: 'Keyboard shortcuts', icon: Keyboard, run: () => open({ page: 'keyboard' }) },
  ],
  settingsPages: [
    { id: 'workbench', title: 'General', icon: SlidersHorizontal, order: 0, keywords: 'appearance dark light' },
    {
      id: 'keyboard',
      title: 'Shortcuts',
      icon: Keyboard,
      order: 1,
      keywords: 'keyboard keybindings hotkeys',
      component: lazy(() => import('./shortcuts-page.tsx')),
    },
  ],
};
