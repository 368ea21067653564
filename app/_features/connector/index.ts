import { Cable } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '@/_shell/index.ts';

export const feature: Feature = {
  settingsPages: [
    {
      id: 'connectors',
      title: 'Connectors',
      icon: Cable,
      order: 52,
      keywords: 'mcp server oauth .mcp.json custom shell http tool',
      component: lazy(() => import('./connectors-page.tsx')),
    },
  ],
};
