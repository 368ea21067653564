import { contentOf } from '@protocol/result.ts';
import type { Pane, Placement } from '@protocol/spaces.ts';
import { attempt } from '@/_client/index.ts';
import { currentContext, type RequestOptions, request } from './store.ts';

export interface OpenPaneOptions extends RequestOptions {
  kind: string;
  key: string;
  title: string;
  /** Stored with the pane. */
  params?: Record<string, unknown>;
  placement?: Placement;
  /** A preview tab gives way to the next preview, until it is edited or double-clicked. */
  isPreview?: boolean;
}

/** Opens a pane in this window's space, or brings forward the one of that kind and key. */
export async function openPane({ reveal, focus, ...pane }: OpenPaneOptions): Promise<Pane | undefined> {
  const opened = contentOf(await attempt('space_open_pane', { ...pane, spaceId: currentContext().spaceId })) as Pane;
  request(opened.paneId, { reveal, focus });
  return opened;
}

export function activatePane(paneId: string, options: RequestOptions = {}): void {
  request(paneId, options);
}

/** Resolves to whether it closed. With `force`, its feature is not asked first. */
export async function closePane(paneId: string, _options: { force?: boolean } = {}): Promise<boolean> {
  return (await attempt('space_close_panes', { paneIds: [paneId] })).ok;
}

export async function updatePane(
  paneId: string,
  changes: Partial<Pick<Pane, 'key' | 'title' | 'params'> & { isPreview: boolean }>,
): Promise<void> {
  await attempt('space_update_pane', { paneId, ...changes });
}

/** Shows a space in this window, as soon as it exists. */
export function switchSpace(spaceId: string): void {
  history.replaceState(history.state, '', `#space=${spaceId}`);
}
