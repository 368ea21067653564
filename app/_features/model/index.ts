import { Cpu } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '@/_shell/index.ts';

export const SetupGuide = lazy(() => import('./setup-guide.tsx'));
export { askForModel, pickModel } from './pick-model.ts';

export const feature: Feature = {
  settingsPages: [
    {
      id: 'models',
      title: 'Models',
      icon: Cpu,
      order: 50,
      keywords: 'providers api key keychain ollama openai anthropic google llama.cpp openrouter',
      component: lazy(() => import('./providers.tsx')),
    },
  ],
};
