import { Bookmark, History } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '@/_shell/index.ts';

export const SidesView = lazy(() => import('./sides-view.tsx'));
export const Comparison = lazy(() => import('./comparison.tsx'));
export { ChangeMark } from './change-mark.tsx';
export { offerUndo } from './undo.ts';
export { useLiveQuery } from './use-live-query.ts';

export const feature: Feature = {
  views: [
    {
      id: 'checkpoints',
      title: 'Checkpoints',
      icon: History,
      order: 25,
      component: lazy(() => import('./checkpoints-view.tsx')),
      actions: lazy(() => import('./view-actions.tsx')),
    },
  ],
  panes: [{ kind: 'checkpoint', icon: History, component: lazy(() => import('./checkpoint-pane.tsx')) }],
  commands: [
    {
      id: 'checkpoint.create',
      title: 'Take a checkpoint…',
      icon: Bookmark,
      when: ({ projectId }) => projectId !== null,
      run: async ({ projectId }) => projectId && (await import('./actions.tsx')).takeCheckpoint(projectId),
    },
  ],
  settingsPages: [
    { id: 'checkpoints', title: 'Checkpoints', icon: History, order: 46, keywords: 'undo restore snapshot' },
  ],
};
