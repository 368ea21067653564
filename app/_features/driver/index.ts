import { BROWSER_PANE } from '@protocol/browser/browser.ts';
import { GlobeLock, Hand } from 'lucide-react';
import { lazy } from 'react';
import { call } from '@/_client/index.ts';
import type { Feature } from '@/_shell/index.ts';
import { registerTabSlot } from '../browser/index.tsx';

registerTabSlot(
  'bar',
  lazy(() => import('./claim-bar.tsx')),
);
registerTabSlot(
  'overlay',
  lazy(() => import('./touch-ring.tsx')),
);

export const feature: Feature = {
  commands: [
    {
      id: 'browser.takeBack',
      title: 'Take this tab back from its agent',
      category: 'Browser',
      icon: Hand,
      when: ({ activePane }) => activePane?.kind === BROWSER_PANE,
      run: ({ activePane }) => activePane && call('browser_use_end', { tabId: activePane.key }),
    },
  ],
  settingsPages: [
    {
      id: 'sites',
      title: 'Site access',
      icon: GlobeLock,
      order: 60.5,
      keywords: 'agents browser origins rules own staging docker block read only',
      component: lazy(() => import('./sites-page.tsx')),
    },
  ],
};
