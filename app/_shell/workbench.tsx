import { lazy, type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import { restoreAddress, useConnection, useSetting } from '@/_client/index.ts';
import { applyTheme, Boundary, Loading, type Theme, tokenColor, useTheme } from '@/_ui/index.ts';
import { StatusBar, TitleBar } from './frame/bars.tsx';
import { ConnectionBanner } from './frame/connection.tsx';
import { Rail } from './frame/rail.tsx';
import { Sidebar } from './frame/sidebar.tsx';
import { SignIn } from './frame/sign-in.tsx';
import { EmptySpace, Welcome } from './frame/welcome.tsx';
import { useActivePane, useShell, useSpace } from './state/store.ts';

const Dock = lazy(() => import('./dock/dock.tsx'));
const Overlays = lazy(() => import('./frame/overlays.tsx'));

/** The longest that the rest of the workbench waits for the sidebar. */
const HEAD_START_MS = 1000;
/** With no tab open, the dock is made ready once the page is at rest. */
const PRELOAD_MS = 200;

function Panes({ mayLoad }: { mayLoad: boolean }): ReactNode {
  const space = useSpace();
  const hasTabs = useShell(({ layout, panes }) => layout && panes.length > 0);
  const [isAtRest, setAtRest] = useState(false);
  useEffect(() => {
    if (!mayLoad) return;
    const timer = setTimeout(() => setAtRest(true), PRELOAD_MS);
    return () => clearTimeout(timer);
  }, [mayLoad]);
  if (space && (hasTabs === undefined || (hasTabs && !mayLoad))) return <Loading />;
  return (
    <>
      {!hasTabs && (space?.projectId ? <EmptySpace /> : <Welcome />)}
      {space && (hasTabs || isAtRest) && (
        <div className={hasTabs ? 'absolute inset-0' : 'invisible absolute inset-0'}>
          <Boundary>
            <Dock key={space.spaceId} spaceId={space.spaceId} />
          </Boundary>
        </div>
      )}
    </>
  );
}

function WindowTitle(): ReactNode {
  const title = [useActivePane()?.title, useSpace()?.name, 'Berth'].filter(Boolean).join(' – ');
  const theme = useTheme();
  useEffect(() => {
    document.title = title;
  }, [title]);
  useEffect(() => {
    if (theme) document.querySelector('meta[name="theme-color"]')?.setAttribute('content', tokenColor('canvas'));
  }, [theme]);
  return null;
}

/** The file tree has the network and the processor to itself until it is on screen. */
function useIsSidebarDrawn(): boolean {
  const [isDrawn, setDrawn] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDrawn(true), HEAD_START_MS);
    let frame = requestAnimationFrame(function check(): void {
      if (document.querySelector('aside [data-loading]')) frame = requestAnimationFrame(check);
      else setTimeout(() => setDrawn(true));
    });
    return () => {
      clearTimeout(timer);
      cancelAnimationFrame(frame);
    };
  }, []);
  return isDrawn;
}

function Frame(): ReactNode {
  const projectId = useShell(({ space }) => space?.projectId);
  const mayLoad = useIsSidebarDrawn();
  return (
    <>
      <TitleBar hasItems={mayLoad} />
      <div className="flex min-h-0 flex-1 pr-2">
        <Rail />
        {projectId && <Sidebar key={projectId} projectId={projectId} />}
        <main className="relative isolate min-w-0 flex-1 overflow-hidden rounded-lg border bg-surface [aside:not([hidden])+&]:rounded-l-none">
          <Boundary>
            <Panes mayLoad={mayLoad} />
          </Boundary>
        </main>
      </div>
      <StatusBar hasItems={mayLoad} />
      <WindowTitle />
      <Boundary isQuiet>{mayLoad && <Overlays />}</Boundary>
    </>
  );
}

export function Workbench(): ReactNode {
  const { status } = useConnection();
  const isLoaded = useShell(({ spaces }) => spaces !== undefined);
  const theme = useSetting<Theme | 'system'>('workbench.theme');
  useEffect(() => theme && applyTheme(theme), [theme]);
  useLayoutEffect(restoreAddress, []);
  return (
    <div data-connection={status} className="relative flex h-full flex-col">
      {status === 'signed-out' ? <SignIn /> : isLoaded ? <Frame /> : <Loading label="Connecting…" />}
      {status !== 'signed-out' && <ConnectionBanner />}
    </div>
  );
}
