import type { Split } from '@protocol/workbench/layout.ts';
import type { Pane } from '@protocol/workbench/spaces.ts';
import type { IDockviewPanel } from 'dockview-react';
import { Columns2, List, Maximize2, Pin, Rows2, Undo2, X } from 'lucide-react';
import { type Icon, isMac } from '@/_ui/index.ts';
import type { Command } from '../contributions.ts';
import { activatePane, closePanes, lastClosedPane, openPane, reopenPane, updatePane } from '../state/panes.ts';
import { paneKind } from '../state/registry.ts';
import { currentPanes, showPalette, useShell } from '../state/store.ts';

/** A browser keeps Ctrl+W and Ctrl+Tab for itself, so tabs use Alt. On a Mac, Option alone types characters. */
export const ALT = isMac ? 'Ctrl+Alt' : 'Alt';

/** Something done to one tab: the active one as a command, or any from its menu. */
export interface TabAction {
  id: string;
  title: string;
  icon?: Icon;
  keys?: string;
  when?(panel: IDockviewPanel, pane: Pane): boolean;
  run(panel: IDockviewPanel, pane: Pane): unknown;
}

function closeUnpinned(panels: IDockviewPanel[]): Promise<boolean> {
  const ids = panels.map(({ id }) => id);
  return closePanes(
    currentPanes().flatMap(({ paneId, isPinned }) => (ids.includes(paneId) && !isPinned ? paneId : [])),
  );
}

function move(panel: IDockviewPanel, where: Parameters<IDockviewPanel['api']['moveTo']>[0]): void {
  panel.api.moveTo(where);
  activatePane(panel.id);
}

async function split(panel: IDockviewPanel, pane: Pane, direction: Split['direction']): Promise<void> {
  const { paneId, kind, placement } = pane;
  const twin = paneKind(kind)?.duplicate?.(pane);
  if (twin) await openPane({ ...twin, kind, placement, split: { paneId, direction } });
  else move(panel, { group: panel.group, position: direction === 'row' ? 'right' : 'bottom' });
}

function shift(panel: IDockviewPanel, by: number): void {
  move(panel, { group: panel.group, index: panel.group.panels.indexOf(panel) + by });
}

function step(panel: IDockviewPanel, by: number): void {
  const panels = useShell.getState().dock?.panels ?? [];
  const next = panels.at((panels.indexOf(panel) + by) % panels.length);
  if (next) activatePane(next.id);
}

const hasCompany = (panel: IDockviewPanel): boolean => panel.group.panels.length > 1;
const canSplit = (panel: IDockviewPanel, pane: Pane): boolean => hasCompany(panel) || !!paneKind(pane.kind)?.duplicate;
const isSplit = (): boolean => (useShell.getState().dock?.groups.length ?? 0) > 1;
const toTheRight = (panel: IDockviewPanel): IDockviewPanel[] =>
  panel.group.panels.slice(panel.group.panels.indexOf(panel) + 1);

export const tabActions: TabAction[] = [
  { id: 'tab.close', title: 'Close tab', icon: X, keys: `${ALT}+W`, run: ({ id }) => closePanes([id]) },
  {
    id: 'tab.closeOthers',
    title: 'Close other tabs',
    when: hasCompany,
    run: (panel) => closeUnpinned(panel.group.panels.filter((other) => other !== panel)),
  },
  {
    id: 'tab.closeRight',
    title: 'Close tabs to the right',
    when: (panel) => toTheRight(panel).length > 0,
    run: (panel) => closeUnpinned(toTheRight(panel)),
  },
  { id: 'tab.closeGroup', title: 'Close all tabs in the group', run: (panel) => closeUnpinned(panel.group.panels) },
  {
    id: 'tab.pin',
    title: 'Pin tab',
    icon: Pin,
    when: (_, pane) => !pane.isPinned,
    run: ({ id }) => updatePane(id, { isPinned: true }),
  },
  {
    id: 'tab.unpin',
    title: 'Unpin tab',
    icon: Pin,
    when: (_, pane) => pane.isPinned,
    run: ({ id }) => updatePane(id, { isPinned: false }),
  },
  {
    id: 'tab.splitRight',
    title: 'Split right',
    icon: Columns2,
    keys: 'Mod+\\',
    when: canSplit,
    run: (panel, pane) => split(panel, pane, 'row'),
  },
  {
    id: 'tab.splitDown',
    title: 'Split down',
    icon: Rows2,
    keys: 'Mod+Shift+\\',
    when: canSplit,
    run: (panel, pane) => split(panel, pane, 'column'),
  },
  {
    id: 'tab.moveToNextGroup',
    title: 'Move to the next group',
    when: isSplit,
    run: (panel) => {
      const groups = useShell.getState().dock?.groups ?? [];
      move(panel, { group: groups[(groups.indexOf(panel.group) + 1) % groups.length] });
    },
  },
  {
    id: 'tab.maximize',
    title: 'Maximise or restore the group',
    icon: Maximize2,
    keys: `${ALT}+M`,
    when: isSplit,
    run: ({ api }) => (api.isMaximized() ? api.exitMaximized() : api.maximize()),
  },
  {
    id: 'tab.moveLeft',
    title: 'Move tab left',
    when: (panel) => panel.group.panels[0] !== panel,
    run: (panel) => shift(panel, -1),
  },
  {
    id: 'tab.moveRight',
    title: 'Move tab right',
    when: (panel) => toTheRight(panel).length > 0,
    run: (panel) => shift(panel, 1),
  },
  { id: 'tab.next', title: 'Next tab', keys: `${ALT}+]`, run: (panel) => step(panel, 1) },
  { id: 'tab.previous', title: 'Previous tab', keys: `${ALT}+[`, run: (panel) => step(panel, -1) },
];

function onActiveTab<Result>(
  act: (panel: IDockviewPanel, pane: Pane) => Result,
  pane: Pane | undefined,
): Result | undefined {
  const panel = pane && useShell.getState().dock?.getPanel(pane.paneId);
  return panel && pane && act(panel, pane);
}

export const tabCommands: Command[] = [
  ...tabActions.map(
    ({ when = () => true, run, ...action }): Command => ({
      ...action,
      when: ({ activePane }) => onActiveTab(when, activePane) ?? false,
      run: ({ activePane }) => onActiveTab(run, activePane),
    }),
  ),
  { id: 'tab.list', title: 'Show open tabs', icon: List, run: () => showPalette('%') },
  {
    id: 'tab.reopen',
    title: 'Reopen closed tab',
    icon: Undo2,
    keys: `${ALT}+Shift+W`,
    when: () => lastClosedPane() !== undefined,
    run: reopenPane,
  },
];
