import { Columns3, Radar } from 'lucide-react';
import { lazy } from 'react';
import { type Feature, openPane } from '@/_shell/index.ts';

export const feature: Feature = {
  panes: [
    { kind: 'attempts', icon: Columns3, component: lazy(() => import('./comparison.tsx')) },
    { kind: 'attempts-new', icon: Columns3, component: lazy(() => import('./new-attempts.tsx')) },
    { kind: 'agent-overview', icon: Radar, component: lazy(() => import('./overview.tsx')) },
  ],
  commands: [
    {
      id: 'attempt.new',
      category: 'Agents',
      title: 'Parallel attempts',
      icon: Columns3,
      opensTab: true,
      when: ({ projectId }) => projectId !== null,
      run: () => openPane({ kind: 'attempts-new', key: 'new', title: 'Parallel attempts', focus: true }),
    },
    {
      id: 'attempt.overview',
      category: 'Agents',
      title: 'Overview of all agents',
      icon: Radar,
      run: () => openPane({ kind: 'agent-overview', key: 'all', title: 'All agents', focus: true }),
    },
  ],
};
