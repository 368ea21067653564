import { freeTabKey, pathOfTab } from '@protocol/editor-tabs.ts';
import { baseName } from '@protocol/paths.ts';
import type { Pane, Placement } from '@protocol/spaces.ts';
import { currentContext, currentPanes, openPane } from '@/_shell/index.ts';
import { loadMonaco } from './monaco/api.ts';

export interface Position {
  line?: number | undefined;
  column?: number | undefined;
  /** How many characters to select. */
  length?: number | undefined;
}

export interface OpenOptions extends Position {
  isPreview?: boolean | undefined;
  focus?: boolean | undefined;
  placement?: Placement | undefined;
}

/** The file that a pane shows, if it is an editor's. */
export function filePathOf(pane: Pane | undefined): string | undefined {
  return pane?.kind === 'editor' ? pathOfTab(pane.key) : undefined;
}

/** Opens a file of this window's project. One that is already open gets a second tab only when asked for `beside`. */
export function openFile(
  path: string,
  { isPreview = false, focus, placement, ...position }: OpenOptions = {},
): Promise<Pane | undefined> {
  const { activePane } = currentContext();
  const keys = currentPanes()
    .filter((pane) => filePathOf(pane) === path)
    .map(({ key }) => key);
  const open = activePane && filePathOf(activePane) === path ? activePane.key : keys[0];
  const key = open === undefined ? path : placement === 'beside' ? freeTabKey(path, keys) : open;
  const reveal = position.line === undefined ? undefined : position;
  loadMonaco().catch(() => {});
  return openPane({
    kind: 'editor',
    key,
    title: baseName(path),
    isPreview,
    focus,
    reveal,
    ...(placement && { placement }),
  });
}

/** The empty path stands for the whole project. */
export function openHistory(path: string): Promise<Pane | undefined> {
  return openPane({ kind: 'history', key: path || '.', title: path ? `History: ${baseName(path)}` : 'Local history' });
}
