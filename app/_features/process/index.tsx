import type { Pane } from '@protocol/workbench/spaces.ts';
import { ScrollText } from 'lucide-react';
import { lazy } from 'react';
import { useItem } from '@/_client/index.ts';
import type { Feature, TabState } from '@/_shell/index.ts';
import { Dot } from '@/_ui/index.ts';
import { PROCESS_PANE, statusOf } from './status.ts';
import { ProcessItems } from './status-items.tsx';

export { showProcess } from './status.ts';
export { statusOf };

function useTab({ key }: Pane, projectId: string | null): TabState {
  const info = useItem('processes', key, projectId ?? '');
  if (!info) return {};
  const { label, tone } = statusOf(info);
  return { tooltip: `${info.command}\n${label}`, badge: tone !== 'neutral' && <Dot tone={tone} /> };
}

export const feature: Feature = {
  panes: [{ kind: PROCESS_PANE, icon: ScrollText, component: lazy(() => import('./process-pane.tsx')), useTab }],
  statusItems: [{ id: 'processes', order: 40, component: ProcessItems }],
};
