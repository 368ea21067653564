import { Plug } from 'lucide-react';
import { lazy } from 'react';
import type { Feature } from '@/_shell/index.ts';

export { CredentialRow, NewCredential } from './credentials.tsx';

export const feature: Feature = {
  settingsPages: [
    {
      id: 'server',
      title: 'Clients',
      icon: Plug,
      order: 61,
      keywords: 'mcp tokens browsers scripts sign out revoke claude codex cursor opencode hosts',
      component: lazy(() => import('./clients.tsx')),
    },
  ],
};
