import { Boxes, Bug, FileText, HardDrive, LifeBuoy, Wrench } from 'lucide-react';
import { lazy } from 'react';
import { type Feature, openPane } from '@/_shell/index.ts';

const open = (reveal: Record<string, unknown> | undefined): Promise<unknown> =>
  openPane({ kind: 'debug', key: 'debug', title: 'Debug', reveal });

export const feature: Feature = {
  panes: [{ kind: 'debug', icon: Bug, component: lazy(() => import('./debug-pane.tsx')) }],
  commands: [
    { id: 'debug.open', title: 'Open debug panel', icon: Bug, run: (_, args) => open(args) },
    { id: 'debug.storage', title: 'Show storage use', icon: HardDrive, run: () => open({ section: 'storage' }) },
    { id: 'debug.bugReport', title: 'Make a bug report', icon: LifeBuoy, run: () => open({ section: 'report' }) },
  ],
  debugSections: [
    { id: 'tools', title: 'Tools', icon: Wrench, order: 10, component: lazy(() => import('./tools-section.tsx')) },
    { id: 'state', title: 'State', icon: Boxes, order: 20, component: lazy(() => import('./state-section.tsx')) },
    { id: 'logs', title: 'Logs', icon: FileText, order: 30, component: lazy(() => import('./logs-section.tsx')) },
    {
      id: 'storage',
      title: 'Storage',
      icon: HardDrive,
      order: 40,
      component: lazy(() => import('./storage-section.tsx')),
    },
    {
      id: 'report',
      title: 'Bug report',
      icon: LifeBuoy,
      order: 90,
      component: lazy(() => import('./report-section.tsx')),
    },
  ],
};
