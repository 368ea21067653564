import type { Pane } from '@protocol/workbench/spaces.ts';
import clsx from 'clsx';
import type { IDockviewPanel, IDockviewPanelHeaderProps } from 'dockview-react';
import { FileQuestion, Pin, X } from 'lucide-react';
import { type ReactNode, type SyntheticEvent, useEffect, useRef } from 'react';
import { Boundary, type MenuEntry, TONE_TEXT } from '@/_ui/index.ts';
import { tabActions } from '../commands/tabs.ts';
import type { TabState } from '../contributions.ts';
import { findCommand, keysOf } from '../state/commands.ts';
import { closePane, updatePane } from '../state/panes.ts';
import { paneKind } from '../state/registry.ts';
import { currentContext, currentPanes, request, usePane, useProjectId } from '../state/store.ts';

export function tabMenu(panel: IDockviewPanel | undefined): MenuEntry[] {
  const pane = currentPanes().find(({ paneId }) => paneId === panel?.id);
  if (!panel || !pane) return [];
  const entry = (name: string): MenuEntry => {
    const action = tabActions.find(({ id }) => id === `tab.${name}`);
    const command = findCommand(`tab.${name}`);
    if (!action || !command) return undefined;
    const { title: label, icon, when, run } = action;
    return { label, icon, keys: keysOf(command)[0], disabled: when && !when(panel, pane), run: () => run(panel, pane) };
  };
  return [
    ...['close', 'closeOthers', 'closeRight', 'closeGroup'].map(entry),
    'separator',
    ...[pane.isPinned ? 'unpin' : 'pin', 'splitRight', 'splitDown', 'moveToNextGroup'].map(entry),
    'separator',
    ...(paneKind(pane.kind)?.tabMenu?.(pane, currentContext().projectId) ?? []),
  ];
}

const noState = (): TabState => ({});

/** Keeps dockview from activating or dragging a tab that is being closed. */
function keepFromDock(event: SyntheticEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

function TabContent({ pane, api }: { pane: Pane; api: IDockviewPanelHeaderProps['api'] }): ReactNode {
  const { paneId, isPinned, isPreview } = pane;
  const { icon: Glyph = FileQuestion, useTab = noState } = paneKind(pane.kind) ?? {};
  const { title = pane.title, icon, tooltip, isDirty, tone, badge } = useTab(pane, useProjectId());
  useEffect(() => api.setTitle(title), [api, title]);
  useEffect(() => {
    if (isDirty && isPreview) void updatePane(paneId, { isPreview: false });
  }, [isDirty, isPreview, paneId]);
  // dockview scrolls to a tab before React has given it a width.
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const frame = requestAnimationFrame(() => api.isVisible && element.current?.scrollIntoView({ block: 'nearest' }));
    return () => cancelAnimationFrame(frame);
  }, [api]);
  const Mark = isPinned ? Pin : X;
  return (
    // biome-ignore lint/a11y: dockview's element around this one is the tab, and takes its keys
    <div
      ref={element}
      data-tip={tooltip}
      data-dirty={isDirty || undefined}
      className="tab group flex h-7 max-w-56 items-center gap-1.5 rounded-md pr-1 pl-2"
      onClick={() => request(paneId)}
      onDoubleClick={() => isPreview && updatePane(paneId, { isPreview: false })}
      onAuxClick={(event) => event.button === 1 && !isPinned && closePane(paneId)}
    >
      <span className="grid size-3.5 shrink-0 place-items-center *:max-h-3.5 *:max-w-3.5">{icon ?? <Glyph />}</span>
      <span className={clsx('truncate', isPreview && 'pr-px italic', tone && tone !== 'neutral' && TONE_TEXT[tone])}>
        {title}
      </span>
      {badge}
      {/* A tab may hold no other control, so this is for the pointer alone. Delete closes a focused tab. */}
      <span
        aria-hidden
        data-tab-close
        data-tip={isPinned ? 'Unpin' : 'Close'}
        className="group/mark grid size-5 shrink-0 place-items-center rounded-sm text-muted hover:bg-pressed hover:text-fg"
        onPointerDownCapture={keepFromDock}
        onClickCapture={(event) => {
          keepFromDock(event);
          void (isPinned ? updatePane(paneId, { isPinned: false }) : closePane(paneId));
        }}
      >
        {isDirty && <span className="size-2 rounded-full bg-fg group-hover/mark:hidden" />}
        <Mark className={clsx('size-3', isDirty ? 'hidden group-hover/mark:block' : !isPinned && 'tab-close')} />
      </span>
    </div>
  );
}

export function Tab({ api }: IDockviewPanelHeaderProps): ReactNode {
  const pane = usePane(api.id);
  return <Boundary isQuiet>{pane && <TabContent pane={pane} api={api} />}</Boundary>;
}
