import { KeyRound } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '@/_shell/index.ts';

export const feature: Feature = {
  settingsPages: [
    {
      id: 'proxy',
      title: 'Model proxy',
      icon: KeyRound,
      order: 57,
      keywords: 'openai api keys v1',
      component: lazy(() => import('./keys.tsx')),
    },
  ],
};
