import 'dockview-react/dist/styles/dockview.css';
import './dock.css';
import { type DockviewApi, DockviewReact, type DockviewTheme } from 'dockview-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useState, type WheelEvent } from 'react';
import { showMenu } from '@/_ui/index.ts';
import { activatePane, closePane } from '../state/panes.ts';
import { currentPanes } from '../state/store.ts';
import { toDockview } from './convert.ts';
import { GroupActions } from './group-actions.tsx';
import { fillWhenNarrow } from './narrow.ts';
import { PaneFrame } from './pane-frame.tsx';
import { LayoutSync } from './sync.ts';
import { Tab, tabMenu } from './tab.tsx';

const THEME: DockviewTheme = { name: 'berth', className: 'berth-dock', dndTabIndicator: 'line' };
const COMPONENTS = { pane: PaneFrame };

const tabAt = (target: EventTarget): string | undefined =>
  (target as Element).closest<HTMLElement>('[data-tab-panel-id]')?.dataset.tabPanelId;

/** On Delete, dockview would close the tab itself, without asking its feature or telling the server. */
function onTabKey(event: KeyboardEvent): void {
  const paneId = tabAt(event.target);
  if (!paneId || !['Enter', 'Delete', 'Backspace'].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === 'Enter') activatePane(paneId);
  else void closePane(paneId);
}

/** Most mice have no sideways wheel. */
function scrollStrip({ target, deltaY }: WheelEvent): void {
  (target as Element).closest('[role="tablist"]')?.scrollBy({ left: deltaY });
}

/** Has an empty dock add and drop a tab out of sight, so that the first real one finds dockview's code compiled. */
function rehearse(dock: DockviewApi): void {
  const group = { groupId: 'rehearsal', paneIds: ['rehearsal'], frontPaneId: 'rehearsal', size: 1 };
  dock.fromJSON(toDockview(group, dock, () => undefined));
  dock.clear();
}

export default function Dock({ spaceId }: { spaceId: string }): ReactNode {
  const [dock, setDock] = useState<DockviewApi>();
  useEffect(() => {
    if (!dock) return;
    const sync = new LayoutSync(dock, spaceId);
    return () => sync.dispose();
  }, [dock, spaceId]);
  useEffect(() => dock && fillWhenNarrow(dock), [dock]);
  const showTabMenu = (event: MouseEvent): void => {
    const paneId = tabAt(event.target);
    if (paneId) showMenu(event, tabMenu(dock?.getPanel(paneId)));
  };
  return (
    <div className="h-full" onWheel={scrollStrip} onKeyDownCapture={onTabKey} onContextMenuCapture={showTabMenu}>
      <DockviewReact
        theme={THEME}
        components={COMPONENTS}
        defaultTabComponent={Tab}
        rightHeaderActionsComponent={GroupActions}
        disableFloatingGroups
        disableTabsOverflowList
        announcements={false}
        scrollbars="native"
        onReady={({ api }) => {
          if (currentPanes().length === 0) rehearse(api);
          setDock(api);
        }}
      />
    </div>
  );
}
