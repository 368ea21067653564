import { groupsOf, type Layout, type LayoutNode, paneIdsOf } from '@protocol/workbench/layout.ts';
import type { DockviewApi } from 'dockview-react';
import { call } from '@/_client/index.ts';
import { tryTo } from '@/_ui/index.ts';
import { inTurn } from '../state/openings.ts';
import { useShell } from '../state/store.ts';
import { fromDockview, PANEL, sameSplits, toDockview } from './convert.ts';

interface Picture {
  root: LayoutNode | null;
  activePaneId: string | undefined;
}

const tabsOf = ({ root, activePaneId }: Picture): string =>
  JSON.stringify([activePaneId, groupsOf(root).map(({ paneIds, frontPaneId }) => [paneIds, frontPaneId])]);

/** Keeps dockview and the server's layout alike: it draws what the server pushes, and saves what the user changes. */
export class LayoutSync {
  /** What dockview showed when it last agreed with the server. A difference from it is the user's doing. */
  private agreed: Picture = { root: null, activePaneId: undefined };
  private drawn: Layout | undefined;
  private savesInFlight = 0;
  /** Layouts older than this lack a change that this window has already made. */
  private leastRevision = 0;
  private isReading = false;
  private readonly stops: (() => void)[];

  constructor(
    private readonly dock: DockviewApi,
    private readonly spaceId: string,
  ) {
    const listeners = [
      dock.onDidLayoutChange(() => this.isReading || void this.save()),
      dock.onDidActivePanelChange(() => this.publishActive()),
    ];
    this.stops = [
      ...listeners.map((listener) => () => listener.dispose()),
      useShell.subscribe(({ layout }, before) => layout !== before.layout && this.draw()),
    ];
    this.draw();
    useShell.setState({ dock });
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    if (useShell.getState().dock === this.dock) useShell.setState({ dock: undefined });
  }

  private picture(): Picture {
    // To read a maximised layout dockview restores it for a moment, and reports that as a change in a microtask.
    const root = fromDockview(this.dock.toJSON());
    this.isReading = true;
    queueMicrotask(() => {
      this.isReading = false;
    });
    return { root, activePaneId: this.dock.activePanel?.id };
  }

  private publishActive(): void {
    const activePaneId = this.dock.activePanel?.id;
    if (activePaneId && useShell.getState().space?.spaceId === this.spaceId) useShell.setState({ activePaneId });
  }

  private async save(): Promise<void> {
    const now = this.picture();
    if (tabsOf(now) === tabsOf(this.agreed) && sameSplits(now.root, this.agreed.root)) return;
    this.agreed = now;
    this.savesInFlight++;
    const saved = await tryTo(
      'save the layout',
      inTurn(() => call('space_arrange', { spaceId: this.spaceId, ...now })),
    );
    this.savesInFlight--;
    this.leastRevision = saved?.revision ?? 0;
    this.drawn = undefined;
    if (useShell.getState().dock === this.dock) this.draw();
  }

  private draw(): void {
    const { layout, panes } = useShell.getState();
    if (layout?.spaceId !== this.spaceId || layout === this.drawn) return;
    if (this.savesInFlight > 0 || layout.revision < this.leastRevision) return;
    this.drawn = layout;
    const { dock } = this;
    const titleOf = (id: string): string | undefined =>
      dock.getPanel(id)?.title ?? panes.find((pane) => pane.paneId === id)?.title;
    const focused = document.activeElement;
    if (!layout.root) dock.clear();
    else if (sameSplits(layout.root, this.picture().root)) this.drawTabs(layout.root, titleOf);
    else dock.fromJSON(toDockview(layout.root, dock, titleOf), { reuseExistingPanels: true });
    const active = dock.getPanel(layout.recentPaneIds[0] ?? '');
    if (active && active !== dock.activePanel) active.api.setActive();
    this.agreed = this.picture();
    this.publishActive();
    keepFocus(focused);
  }

  /** Changes only the tabs that differ, which leaves the rest of the page alone. */
  private drawTabs(root: LayoutNode, titleOf: (paneId: string) => string | undefined): void {
    const { dock } = this;
    for (const { groupId, paneIds } of groupsOf(root)) {
      for (const [index, id] of paneIds.entries()) {
        if (dock.getPanel(id)) continue;
        dock.addPanel({
          ...PANEL,
          id,
          title: titleOf(id),
          inactive: true,
          position: { referenceGroup: groupId, index },
        });
      }
    }
    const kept = new Set(paneIdsOf(root));
    for (const panel of dock.panels) if (!kept.has(panel.id)) dock.removePanel(panel);
    const order = (node: LayoutNode | null): string => JSON.stringify(groupsOf(node).map((group) => group.paneIds));
    if (order(root) !== order(this.picture().root)) {
      dock.fromJSON(toDockview(root, dock, titleOf), { reuseExistingPanels: true });
    }
    for (const { frontPaneId } of groupsOf(root)) {
      const front = dock.getPanel(frontPaneId);
      if (front && front.group.activePanel !== front) front.api.setActive();
    }
  }
}

/** A change that the user did not make must not take the keyboard from them. */
function keepFocus(focused: Element | null): void {
  const restore = (): void => {
    if (focused instanceof HTMLElement && document.activeElement === document.body)
      focused.focus({ preventScroll: true });
  };
  restore();
  // dockview shows a pane that it has moved in the next frame.
  requestAnimationFrame(restore);
}
