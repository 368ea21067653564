import type { WantedPane } from '@protocol/workbench/arrange.ts';
import type { Pane } from '@protocol/workbench/spaces.ts';
import { call } from '@/_client/index.ts';
import { tryTo } from '@/_ui/index.ts';
import { inTurn, startOpening } from './openings.ts';
import { paneKind } from './registry.ts';
import { useSidebar } from './sidebar.ts';
import { publishPanes, switchSpace } from './spaces.ts';
import { currentContext, currentPanes, type RequestOptions, request, useShell } from './store.ts';

const MAX_REMEMBERED_TABS = 50;
/** Below this width, as on a phone, the sidebar leaves a pane no room. */
const NARROW_PX = 640;

/** The tabs that were closed in this window, latest last. */
let closedPanes: Pane[] = [];

export type OpenPaneOptions = WantedPane & RequestOptions;

/** Opens a pane in this window's space, or brings forward the one of that kind and key. A failure is shown. */
export async function openPane({ reveal, focus, ...wanted }: OpenPaneOptions): Promise<Pane | undefined> {
  if (innerWidth < NARROW_PX) useSidebar.setState({ isOpen: false });
  const { spaceId } = currentContext();
  const existing = currentPanes().find(({ kind, key }) => kind === wanted.kind && key === wanted.key);
  if (existing && !wanted.params && useShell.getState().dock?.getPanel(existing.paneId)) {
    activatePane(existing.paneId, { reveal, focus });
    if (existing.isPreview && !wanted.isPreview) await updatePane(existing.paneId, { isPreview: false });
    return existing;
  }
  // A new tab is drawn at once, by the rules that the server will apply to it.
  const opening = spaceId && !existing ? startOpening(spaceId, wanted) : undefined;
  const paneId = opening?.pane.paneId;
  const answer = inTurn(() => call('space_open_pane', { ...wanted, spaceId, paneId }));
  if (paneId) {
    publishPanes();
    request(paneId, { reveal, focus });
  }
  const pane = await tryTo(`open ${wanted.title}`, answer);
  if (opening) {
    opening.revision = pane?.revision ?? 0;
    publishPanes();
  }
  if (pane && !spaceId) switchSpace(pane.spaceId);
  if (pane && pane.paneId !== paneId) request(pane.paneId, { reveal, focus });
  return pane;
}

export function activatePane(paneId: string, options: RequestOptions = {}): void {
  useShell.getState().dock?.getPanel(paneId)?.api.setActive();
  request(paneId, options);
}

export async function updatePane(
  paneId: string,
  changes: Partial<Pick<Pane, 'key' | 'title' | 'params' | 'isPinned'> & { isPreview: false }>,
): Promise<void> {
  await tryTo(
    'change the tab',
    inTurn(() => call('space_update_pane', { paneId, ...changes })),
  );
}

/** Asks each pane's feature in turn, and stops at the first that says no. */
export async function mayClose(panes: Pane[], projectId: string | null): Promise<boolean> {
  for (const pane of panes) {
    const ask = paneKind(pane.kind)?.confirmClose;
    if (ask && !(await tryTo(`close ${pane.title}`, () => ask(pane, projectId)))) return false;
  }
  return true;
}

/** Resolves to whether they closed. With `force`, their features are not asked, and they cannot be reopened. */
export async function closePanes(paneIds: string[], { force = false }: { force?: boolean } = {}): Promise<boolean> {
  const { projectId, activePane } = currentContext();
  const panes = currentPanes().filter((pane) => paneIds.includes(pane.paneId));
  if (!force && !(await mayClose(panes, projectId))) return false;
  if (!force && activePane && paneIds.includes(activePane.paneId)) focusSuccessorOf(activePane.paneId);
  // Noted first, since the tabs go from the screen before the call answers.
  const remembered = force ? [] : panes.filter((pane) => paneKind(pane.kind)?.reopen !== false);
  closedPanes = [...closedPanes, ...remembered].slice(-MAX_REMEMBERED_TABS);
  const closing = inTurn(() => call('space_close_panes', { paneIds }));
  if (await tryTo('close the tab', closing)) return true;
  closedPanes = closedPanes.filter((pane) => !remembered.includes(pane));
  return false;
}

export function closePane(paneId: string, options: { force?: boolean } = {}): Promise<boolean> {
  return closePanes([paneId], options);
}

function focusSuccessorOf(paneId: string): void {
  const stop = useShell.subscribe(({ panes, layout }) => {
    if (panes.some((pane) => pane.paneId === paneId)) return;
    stop();
    if (layout?.recentPaneIds[0]) request(layout.recentPaneIds[0]);
  });
}

export function lastClosedPane(): Pane | undefined {
  return closedPanes.findLast((pane) => pane.spaceId === currentContext().spaceId);
}

export async function reopenPane(): Promise<void> {
  const pane = lastClosedPane();
  if (!pane) return;
  closedPanes.splice(closedPanes.indexOf(pane), 1);
  const { kind, key, title, params, placement } = pane;
  const reopen = paneKind(kind)?.reopen;
  await (reopen ? reopen(pane, currentContext().projectId) : openPane({ kind, key, title, params, placement }));
}
