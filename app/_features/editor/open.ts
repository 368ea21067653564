import { mediaTypeOf } from '@protocol/files/editor.ts';
import { freeTabKey, pathOfTab } from '@protocol/files/editor-tabs.ts';
import { baseName } from '@protocol/files/paths.ts';
import type { Pane, Placement } from '@protocol/workbench/spaces.ts';
import { activatePane, currentContext, currentPanes, openPane, updatePane } from '@/_shell/index.ts';
import { useEditors } from './state.ts';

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

/** Long enough for the new tab to take over the file. */
const HAND_OVER_MS = 1000;

/** Set once the editor's code has arrived, after which a file is asked for without waiting for a turn. */
let files: typeof import('./sync/files.ts') | undefined;

export async function loadFiles(): Promise<NonNullable<typeof files>> {
  files ??= await import('./sync/files.ts');
  return files;
}

/** Fetches the text of a file that is about to be opened. Its tab is the one to report a failure. */
export async function fetchAhead(path: string): Promise<void> {
  const { projectId } = currentContext();
  if (!projectId || mediaTypeOf(path)) return;
  try {
    const { release } = await (files ?? (await loadFiles())).holdModel({ projectId, path });
    setTimeout(release, HAND_OVER_MS);
  } catch {}
}

/** Walking through files reuses one tab, which waits neither for the server nor for a new layout. */
async function retarget(pane: Pane, key: string): Promise<Pane> {
  const ahead = { paneId: pane.paneId, key };
  const changes = { key, title: baseName(key), params: {} };
  useEditors.setState({ ahead });
  await updatePane(pane.paneId, changes);
  setTimeout(() => useEditors.getState().ahead === ahead && useEditors.setState({ ahead: undefined }), HAND_OVER_MS);
  return { ...pane, ...changes };
}

/** Opens a file of this window's project. One that is already open gets a second tab only when asked for `beside`. */
export function openFile(
  path: string,
  { isPreview = false, focus, placement, ...position }: OpenOptions = {},
): Promise<Pane | undefined> {
  const { activePane, projectId } = currentContext();
  const { ahead, unsaved } = useEditors.getState();
  const panes = currentPanes().map((pane) => (pane.paneId === ahead?.paneId ? { ...pane, key: ahead.key } : pane));
  const keys = panes.filter((pane) => filePathOf(pane) === path).map(({ key }) => key);
  const open = keys.find((each) => each === activePane?.key) ?? keys[0];
  const key = open === undefined ? path : placement === 'beside' ? freeTabKey(path, keys) : open;
  const reveal = position.line === undefined ? undefined : position;
  if (open === undefined) void fetchAhead(path);
  const preview = panes.find((pane) => pane.isPreview && pane.kind === 'editor');
  if (open === undefined && isPreview && preview && !unsaved[`${projectId}/${filePathOf(preview)}`]) {
    activatePane(preview.paneId, { reveal, focus });
    return retarget(preview, path);
  }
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
