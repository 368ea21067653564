import { Telescope } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '@/_shell/index.ts';

export const feature: Feature = {
  settingsPages: [
    {
      id: 'research',
      title: 'Research',
      icon: Telescope,
      order: 54,
      keywords: 'web search provider searxng brave tavily',
      component: lazy(() => import('./research-page.tsx')),
    },
  ],
};
