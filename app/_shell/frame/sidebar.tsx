import clsx from 'clsx';
import { type ReactNode, useRef, useState } from 'react';
import { Boundary } from '@/_ui/index.ts';
import type { SidebarView } from '../contributions.ts';
import { useShortcut } from '../state/commands.ts';
import { contributions } from '../state/registry.ts';
import { SIDEBAR_WIDTH, showView, useSidebar } from '../state/sidebar.ts';
import { TakeFocus, useRequests } from './take-focus.tsx';

interface ViewProps {
  view: SidebarView;
  projectId: string;
  isShown: boolean;
}

function ViewButton({ view, projectId, isShown }: ViewProps): ReactNode {
  const { id, title, icon: Glyph, useBadge = () => undefined } = view;
  const count = useBadge(projectId);
  return (
    <button
      type="button"
      aria-label={title}
      aria-description={count ? String(count) : undefined}
      aria-pressed={isShown}
      data-view={id}
      data-tip={title}
      data-tip-keys={useShortcut(`view.${id}`)}
      onClick={() => showView(id)}
      className={clsx(
        'flex h-7 min-w-7 items-center justify-center gap-1 rounded-md px-1.5 transition-colors',
        isShown ? 'bg-pressed text-fg' : 'text-faint hover:bg-hover hover:text-fg',
      )}
    >
      <Glyph />
      {!!count && (
        <span
          data-count={count > 99 ? '99+' : count}
          className="font-semibold text-accent-text text-xs tabular-nums before:content-[attr(data-count)]"
        />
      )}
    </button>
  );
}

function View({ view, projectId, isShown }: ViewProps): ReactNode {
  const { id, title, component: Content, actions: Actions } = view;
  const frame = useRef<HTMLDivElement>(null);
  const requests = useRequests(id, isShown);
  const [wasShown, setWasShown] = useState(isShown);
  if (isShown && !wasShown) setWasShown(true);
  if (!wasShown) return null;
  return (
    <section
      aria-label={title}
      inert={!isShown}
      data-part={isShown ? id : undefined}
      className={clsx('absolute inset-0 flex flex-col', !isShown && 'invisible opacity-0')}
    >
      <div className="flex h-8 shrink-0 items-center gap-0.5 pr-2 pl-3">
        <h2 className="flex-1 truncate font-medium text-muted text-sm">{title}</h2>
        <Boundary isQuiet>{Actions && <Actions projectId={projectId} />}</Boundary>
      </div>
      <div ref={frame} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
        <Boundary>
          <Content projectId={projectId} isVisible={isShown} {...requests} />
          <TakeFocus frame={frame} request={requests.focusRequest} />
        </Boundary>
      </div>
    </section>
  );
}

function Resizer({ width }: { width: number }): ReactNode {
  const { least, usual, most } = SIDEBAR_WIDTH;
  const resize = (to: number): void =>
    void useSidebar.setState({ width: Math.round(Math.max(least, Math.min(most, to))) });
  return (
    <hr
      tabIndex={0}
      aria-label="Resize the sidebar"
      aria-orientation="vertical"
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={width}
      className="absolute inset-y-2 -right-1 z-10 h-auto w-2 cursor-col-resize touch-none border-0 bg-clip-content px-0.75 outline-none transition-colors hover:bg-accent-text hover:delay-200 focus-visible:bg-accent-text active:bg-accent-text"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) &&
        resize(clientX - (currentTarget.parentElement?.getBoundingClientRect().left ?? 0))
      }
      onDoubleClick={() => resize(usual)}
      onKeyDown={({ key }) => resize(width + ({ ArrowLeft: -16, ArrowRight: 16 }[key] ?? 0))}
    />
  );
}

export function Sidebar({ projectId }: { projectId: string }): ReactNode {
  const { viewId, isOpen, width } = useSidebar();
  const views = contributions('views');
  const chosen = views.find((view) => view.id === viewId) ?? views[0];
  const propsOf = (view: SidebarView): ViewProps => ({ view, projectId, isShown: isOpen && view === chosen });
  return (
    <aside
      aria-label="Sidebar"
      hidden={!isOpen}
      style={{ width }}
      className="relative flex max-w-[60vw] shrink-0 flex-col border-y border-l rounded-l-lg bg-panel"
    >
      <div className="flex h-9 shrink-0 items-center gap-0.5 border-b px-1.5">
        {views.map((view) => (
          <Boundary key={view.id} isQuiet>
            <ViewButton {...propsOf(view)} />
          </Boundary>
        ))}
      </div>
      <div className="relative flex-1">
        {views.map((view) => (
          <View key={view.id} {...propsOf(view)} />
        ))}
      </div>
      <Resizer width={width} />
    </aside>
  );
}
