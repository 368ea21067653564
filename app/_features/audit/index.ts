import { ScrollText } from 'lucide-react';
import { lazy } from 'react';
import { type Feature, openPane } from '@/_shell/index.ts';

const AuditView = lazy(() => import('./audit-view.tsx'));

export const feature: Feature = {
  panes: [{ kind: 'audit', icon: ScrollText, component: AuditView }],
  debugSections: [{ id: 'audit', title: 'Audit', icon: ScrollText, order: 35, component: AuditView }],
  settingsPages: [
    {
      id: 'audit',
      title: 'Audit log',
      icon: ScrollText,
      order: 62,
      keywords: 'history calls',
      component: lazy(() => import('./audit-settings.tsx')),
    },
  ],
  commands: [
    {
      id: 'audit.open',
      title: 'Show audit log',
      icon: ScrollText,
      run: () => openPane({ kind: 'audit', key: 'audit', title: 'Audit log' }),
    },
  ],
};
