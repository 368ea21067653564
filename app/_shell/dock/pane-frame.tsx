import clsx from 'clsx';
import type { IDockviewPanelProps } from 'dockview-react';
import { FileQuestion } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Boundary } from '@/_ui/index.ts';
import { TakeFocus, useRequests } from '../frame/take-focus.tsx';
import { paneKind } from '../state/registry.ts';
import { usePane, useProjectId, useShell } from '../state/store.ts';
import { GonePane } from './gone-pane.tsx';

/** Whether the panel is on screen. dockview places and shows it a frame after it says so. */
function useIsVisible(api: IDockviewPanelProps['api']): boolean {
  const [isVisible, setVisible] = useState(false);
  useEffect(() => {
    let frame = 0;
    const update = (): void => {
      cancelAnimationFrame(frame);
      queueMicrotask(() => {
        // A pane that goes lets go of its content first, which the browser then need not restyle as hidden.
        if (!api.isVisible) flushSync(() => setVisible(false));
        // Drawn within that frame: left to React's own turn, the pane would come a frame later.
        frame = requestAnimationFrame(() => flushSync(() => setVisible(api.isVisible)));
      });
    };
    update();
    const listener = api.onDidVisibilityChange(update);
    return () => {
      listener.dispose();
      cancelAnimationFrame(frame);
    };
  }, [api]);
  return isVisible;
}

export function PaneFrame({ api }: IDockviewPanelProps): ReactNode {
  const pane = usePane(api.id);
  const projectId = useProjectId();
  const isActive = useShell(({ activePaneId }) => activePaneId === api.id);
  const isVisible = useIsVisible(api);
  const requests = useRequests(api.id, isVisible);
  const frame = useRef<HTMLDivElement>(null);
  const [wasVisible, setWasVisible] = useState(false);
  if (isVisible && !wasVisible) setWasVisible(true);
  if (!pane || !wasVisible) return null;

  const Content = paneKind(pane.kind)?.component;
  const activate = (): void => {
    if (!api.isActive && api.isVisible) api.setActive();
  };
  return (
    <div
      ref={frame}
      tabIndex={-1}
      inert={!isVisible}
      data-pane={pane.kind}
      data-part={isVisible ? pane.paneId : undefined}
      className={clsx(
        'relative flex size-full flex-col overflow-hidden bg-surface outline-none',
        !isVisible && 'opacity-0',
      )}
      onFocusCapture={activate}
      onPointerDownCapture={activate}
    >
      <Boundary>
        {Content ? (
          <Content pane={pane} projectId={projectId} isVisible={isVisible} isActive={isActive} {...requests} />
        ) : (
          <GonePane
            paneId={pane.paneId}
            icon={FileQuestion}
            title="This tab cannot be shown"
            description={`Nothing here draws “${pane.kind}” tabs.`}
          />
        )}
        <TakeFocus frame={frame} request={requests.focusRequest} />
      </Boundary>
    </div>
  );
}
