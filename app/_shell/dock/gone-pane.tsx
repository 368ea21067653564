import type { ReactNode } from 'react';
import { Button, EmptyState, type Icon } from '@/_ui/index.ts';
import { closePane } from '../state/panes.ts';

interface GonePaneProps {
  paneId: string;
  icon: Icon;
  title: string;
  description?: string;
}

/** Fills a tab that has outlived what it showed. */
export function GonePane({ paneId, ...state }: GonePaneProps): ReactNode {
  return (
    <EmptyState {...state}>
      <Button onClick={() => closePane(paneId)}>Close tab</Button>
    </EmptyState>
  );
}
