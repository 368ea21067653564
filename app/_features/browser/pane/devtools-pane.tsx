import { type ReactNode, useEffect, useRef } from 'react';
import type { PaneProps } from '@/_shell/index.ts';
import { Surface, type SurfaceHandle } from '../surface/surface.tsx';

export default function DevToolsPane({ pane, isVisible, focusRequest }: PaneProps): ReactNode {
  const surface = useRef<SurfaceHandle>(null);
  useEffect(() => {
    if (focusRequest) surface.current?.focus();
  }, [focusRequest]);
  return (
    <div className="relative size-full">
      <Surface ref={surface} tabId={pane.key} isVisible={isVisible} />
    </div>
  );
}
