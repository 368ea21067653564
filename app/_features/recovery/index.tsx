import { lazy, type ReactNode, Suspense } from 'react';
import { useItem } from '@/_client/index.ts';
import type { Feature } from '@/_shell/index.ts';

const LossDialog = lazy(() => import('./loss-dialog.tsx'));

function Recovery(): ReactNode {
  const loss = useItem('losses', 'database');
  return <Suspense>{loss && <LossDialog loss={loss} />}</Suspense>;
}

export const feature: Feature = { overlays: [Recovery] };
