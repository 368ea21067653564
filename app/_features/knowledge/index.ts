import { BROWSER_PANE } from '@protocol/browser/browser.ts';
import { BookmarkPlus, BookOpen, LibraryBig } from 'lucide-react';
import { lazy } from 'react';
import { call } from '@/_client/index.ts';
import type { Feature } from '@/_shell/index.ts';
import { DOCUMENT_PANE, openSource } from './open.ts';

export { useSettled } from './use-settled.ts';

export const feature: Feature = {
  views: [
    {
      id: 'knowledge',
      title: 'Knowledge',
      icon: LibraryBig,
      order: 30,
      keys: 'Mod+Alt+K',
      component: lazy(() => import('./knowledge-view.tsx')),
      actions: lazy(() => import('./view-actions.tsx')),
    },
  ],
  panes: [{ kind: DOCUMENT_PANE, icon: BookOpen, component: lazy(() => import('./document-pane.tsx')) }],
  commands: [
    {
      id: 'knowledge.open',
      title: 'Open a source',
      isHidden: true,
      run: (_, args) => openSource(String(args?.path), Number(args?.line) || undefined),
    },
    {
      id: 'knowledge.saveTab',
      category: 'Knowledge',
      title: 'Save this page…',
      icon: BookmarkPlus,
      when: ({ activePane }) => activePane?.kind === BROWSER_PANE,
      run: async ({ projectId, activePane }) => (await import('./adding.ts')).saveTab(projectId, activePane?.key ?? ''),
    },
    {
      id: 'knowledge.rebuild',
      category: 'Knowledge',
      title: 'Rebuild the index',
      when: ({ projectId }) => projectId !== null,
      run: ({ projectId }) => projectId && call('knowledge_rebuild', { projectId }),
    },
  ],
  settingsPages: [
    {
      id: 'knowledge',
      title: 'Knowledge',
      icon: LibraryBig,
      order: 58,
      keywords: 'semantic search meaning index vectors',
    },
  ],
};
