import type { ReactNode } from 'react';
import { Boundary } from '@/_ui/index.ts';
import { contributions } from '../state/registry.ts';

/** Draws the bare components that features add at a point. */
export function Slots({ point }: { point: 'overlays' | 'welcomeSections' }): ReactNode {
  return contributions(point).map((Slot, position) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
    <Boundary key={position} isQuiet>
      <Slot />
    </Boundary>
  ));
}
