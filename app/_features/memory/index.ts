import { Brain } from 'lucide-react';
import { lazy } from 'react';
import { type Feature, openPane } from '@/_shell/index.ts';

export const feature: Feature = {
  panes: [{ kind: 'memory', icon: Brain, component: lazy(() => import('./memory-pane.tsx')) }],
  commands: [
    {
      id: 'memory.open',
      category: 'Agents',
      title: 'Show memory',
      icon: Brain,
      when: ({ projectId }) => projectId !== null,
      run: () => openPane({ kind: 'memory', key: 'memory', title: 'Memory' }),
    },
  ],
  settingsPages: [{ id: 'memory', title: 'Memory', icon: Brain, order: 59, keywords: 'facts recall remember graph' }],
};
