import { paneIdsOf } from '@protocol/layout.ts';
import { lastShown, type Space } from '@protocol/spaces.ts';
import { attempt, readCollection, watchChannel, watchCollection } from '@/_client/index.ts';
import { request, useShell } from './store.ts';

/** The space that this window was asked to show. It may not have been pushed yet. */
let wantedId: string | undefined;
let followed: { spaceId: string; stop(): void } | undefined;

const spaceInAddress = (): string | undefined => new URLSearchParams(location.hash.slice(1)).get('space') ?? undefined;

/** Panes and their layout arrive apart, and are drawn only once they agree. */
function publishPanes(): void {
  const { space, layout: before, activePaneId } = useShell.getState();
  if (!space) return;
  const panes = readCollection('panes', space.spaceId);
  const layout = readCollection('layouts', space.spaceId)?.get(space.spaceId);
  if (!panes || !layout) return;
  const paneIds = paneIdsOf(layout.root);
  if (paneIds.length !== panes.size || !paneIds.every((id) => panes.has(id))) return;
  useShell.setState({
    panes: paneIds.flatMap((id) => panes.get(id) ?? []),
    layout,
    activePaneId: activePaneId && panes.has(activePaneId) ? activePaneId : layout.recentPaneIds[0],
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
  useShell.setState({ space, panes: [], layout: undefined, activePaneId: undefined, reveals: {} });
  history.replaceState(history.state, '', space ? `#space=${space.spaceId}` : location.pathname);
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
