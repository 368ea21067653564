import { ChartColumn } from 'lucide-react';
import { lazy } from 'react';
import { type Feature, openPane } from '@/_shell/index.ts';

export const feature: Feature = {
  panes: [{ kind: 'usage', icon: ChartColumn, component: lazy(() => import('./usage-pane.tsx')) }],
  commands: [
    {
      id: 'usage.open',
      category: 'Models',
      title: 'Show usage and prices',
      icon: ChartColumn,
      run: () => openPane({ kind: 'usage', key: 'usage', title: 'Usage' }),
    },
  ],
};
