import { lazy, type ReactNode } from 'react';
import { useItem } from '@/_client/index.ts';
import type { Feature } from '@/_shell/index.ts';

import { Boundary } from '@/_ui/index.ts';

const LossDialog = lazy(() => import('./loss-dialog.tsx'));

function Recovery(): ReactNode {
  const loss = useItem('losses', 'database');
  return <Boundary isQuiet>{loss && <LossDialog loss={loss} />}</Boundary>;
}

export const feature: Feature = { overlays: [Recovery] };
