import { ShieldCheck } from 'lucide-react';
import { lazy } from 'react';
import { readCollection } from '@/_client/index.ts';
import type { Feature } from '@/_shell/index.ts';
import { FloatingRequests, reviewRequests, WaitingItem } from './floating.tsx';

export { PermissionCard, useShownInline } from './floating.tsx';

export const feature: Feature = {
  overlays: [FloatingRequests],
  statusItems: [{ id: 'permission.waiting', side: 'right', order: -10, component: WaitingItem }],
  commands: [
    {
      id: 'permission.review',
      category: 'Agents',
      title: 'Review waiting request',
      icon: ShieldCheck,
      keys: 'Mod+Alt+Y',
      when: () => Boolean(readCollection('permissionRequests')?.size),
      run: reviewRequests,
    },
  ],
  settingsPages: [
    {
      id: 'permissions',
      title: 'Permissions',
      icon: ShieldCheck,
      order: 60,
      keywords: 'grants allow revoke agents',
      component: lazy(() => import('./grants.tsx')),
    },
  ],
};
