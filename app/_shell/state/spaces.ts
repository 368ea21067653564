import { paneIdsOf } from '@protocol/workbench/layout.ts';
import { lastShown, type Pane, type Space } from '@protocol/workbench/spaces.ts';
import { attempt, readCollection, setFragment, watchChannel, watchCollection } from '@/_client/index.ts';
import { type Tabs, withOpenings } from './openings.ts';
import { currentPanes, request, useShell } from './store.ts';

/** The space that this window was asked to show. It may not have been pushed yet. */
let wantedId: string | undefined;
let followed: { spaceId: string; stop(): void } | undefined;
/** The last panes and layout from the server that agreed. */
let stored: Tabs | undefined;

const spaceInAddress = (): string | undefined => new URLSearchParams(location.hash.slice(1)).get('space') ?? undefined;

function unlessAlike(pane: Pane, shown: Pane | undefined): Pane {
  return shown && (shown === pane || JSON.stringify(shown) === JSON.stringify(pane)) ? shown : pane;
}

/** Panes and their layout arrive apart, and are drawn only once they agree. */
export function publishPanes(): void {
  const { space, layout: before, activePaneId } = useShell.getState();
  if (!space) return;
  const pushedPanes = readCollection('panes', space.spaceId);
  const pushedLayout = readCollection('layouts', space.spaceId)?.get(space.spaceId);
  if (pushedPanes && pushedLayout) {
    const paneIds = paneIdsOf(pushedLayout.root);
    if (paneIds.length === pushedPanes.size && paneIds.every((id) => pushedPanes.has(id)))
      stored = { panes: [...pushedPanes.values()], layout: pushedLayout };
  }
  if (stored?.layout.spaceId !== space.spaceId) return;
  const { panes, layout } = withOpenings(stored);
  // A pane that the server only confirms keeps its object, so that it is not drawn again.
  const shown = new Map(currentPanes().map((pane) => [pane.paneId, pane]));
  const byId = new Map(panes.map((pane) => [pane.paneId, unlessAlike(pane, shown.get(pane.paneId))]));
  useShell.setState({
    panes: paneIdsOf(layout.root).flatMap((id) => byId.get(id) ?? []),
    layout,
    activePaneId: activePaneId && byId.has(activePaneId) ? activePaneId : layout.recentPaneIds[0],
  });
  if (!before && layout.recentPaneIds[0] && !useShell.getState().focus) request(layout.recentPaneIds[0]);
}

function follow(spaceId: string): void {
  if (followed?.spaceId === spaceId) return;
  followed?.stop();
  const stops = [
    watchCollection('panes', spaceId, publishPanes),
    watchCollection('layouts', spaceId, publishPanes),
    watchChannel('paneCues', spaceId, (update) => {
      if (update.type === 'events') for (const { paneId, ...cue } of update.events) request(paneId, cue);
    }),
  ];
  followed = { spaceId, stop: () => stops.map((stop) => stop()) };
}

function show(space: Space | undefined): void {
  stored = undefined;
  useShell.setState({ space, panes: [], layout: undefined, activePaneId: undefined, reveals: {} });
  setFragment(space ? `space=${space.spaceId}` : '');
  if (!space) return;
  follow(space.spaceId);
  publishPanes();
  const isMarked = space.shownAt > 0 && space === lastShown([...(readCollection('spaces')?.values() ?? [])]);
  if (!isMarked) void attempt('space_mark_shown', { spaceId: space.spaceId });
}

function publishSpaces(): void {
  const all = readCollection('spaces');
  if (!all) return;
  const spaces = [...all.values()].sort((first, second) => first.position - second.position);
  const before = useShell.getState().space;
  const space = all.get(wantedId ?? '') ?? all.get(before?.spaceId ?? '') ?? lastShown(spaces);
  if (space?.spaceId !== before?.spaceId) show(space);
  useShell.setState({ spaces, space });
}

export function followSpaces(): void {
  wantedId = spaceInAddress();
  watchCollection('spaces', undefined, publishSpaces);
  // Asked for along with the spaces, which saves a round trip each.
  for (const name of ['settings', 'projects'] as const) watchCollection(name, undefined, () => {});
  if (wantedId) follow(wantedId);
  addEventListener('hashchange', () => {
    const spaceId = spaceInAddress();
    if (spaceId && !location.hash.includes('code=')) switchSpace(spaceId);
  });
}

/** Shows a space in this window, as soon as it exists. */
export function switchSpace(spaceId: string): void {
  if (useShell.getState().space?.spaceId !== spaceId) useShell.setState({ focus: undefined });
  wantedId = spaceId;
  publishSpaces();
}
