import type { ReactNode } from 'react';
import { OverlayHost } from '@/_ui/overlays/host/index.tsx';
import { Palette } from '../palette/palette.tsx';
import { useShell } from '../state/store.ts';
import { Slots } from './slots.tsx';

function PaletteIfOpen(): ReactNode {
  const query = useShell((state) => state.palette);
  return query !== undefined && <Palette query={query} />;
}

export default function Overlays(): ReactNode {
  return (
    <>
      <PaletteIfOpen />
      <Slots point="overlays" />
      <OverlayHost />
    </>
  );
}
