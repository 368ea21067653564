import { baseName } from '@protocol/files/paths.ts';
import { call } from '@/_client/index.ts';
import { toast, tryTo } from '@/_ui/index.ts';
import { loadMonaco, type Monaco, monacoIfLoaded, type ProjectFile, type TextModel } from '../monaco/api.ts';
import { useEditors } from '../state.ts';
import { readSetting } from './model.ts';
import { OpenFile } from './open-file.ts';

const AUTO_SAVE_DELAY_MS = 1000;
const held = new Map<string, { open: OpenFile; holders: number }>();
/** Those held, and those closed with typing still on its way. */
const alive = new Set<OpenFile>();

const keyOf = ({ projectId, path }: ProjectFile): string => `${projectId}/${path}`;

function markUnsaved(key: string, isUnsaved: boolean): void {
  const { unsaved } = useEditors.getState();
  if (Boolean(unsaved[key]) !== isUnsaved) useEditors.setState({ unsaved: { ...unsaved, [key]: isUnsaved } });
}

function warnBeforeLosing(event: BeforeUnloadEvent): void {
  if ([...alive].some(({ isAtRisk }) => isAtRisk)) event.preventDefault();
}

function retire(key: string, open: OpenFile): void {
  if (held.get(key)?.open !== open) return;
  held.delete(key);
  markUnsaved(key, false);
  void open.close().then(() => alive.delete(open));
}

function start(monaco: Monaco, file: ProjectFile): OpenFile {
  const open = new OpenFile(monaco, file);
  const key = keyOf(file);
  let timer: ReturnType<typeof setTimeout> | undefined;
  open.onTyped = () => {
    clearTimeout(timer);
    if (readSetting('editor.autoSave') === 'afterDelay') timer = setTimeout(() => autoSave(open), AUTO_SAVE_DELAY_MS);
  };
  open.view.subscribe(({ isSettled, isMoved, state }) => {
    if (isMoved) retire(key, open);
    else if (held.get(key)?.open === open) markUnsaved(key, !isSettled || Boolean(state?.isDirty));
  });
  alive.add(open);
  addEventListener('beforeunload', warnBeforeLosing);
  return open;
}

/** All that show one file share its model, which lasts until the last of them lets go. */
export function holdFile(monaco: Monaco, file: ProjectFile): { open: OpenFile; release(): void } {
  const key = keyOf(file);
  const entry = held.get(key) ?? { open: start(monaco, file), holders: 0 };
  held.set(key, entry);
  entry.holders++;
  return { open: entry.open, release: () => void (--entry.holders === 0 && retire(key, entry.open)) };
}

export async function holdModel(file: ProjectFile): Promise<{ model: TextModel; release(): void }> {
  const { open, release } = holdFile(monacoIfLoaded() ?? (await loadMonaco()), file);
  const { model, failure } = await open.until((view) => view.model ?? view.failure);
  if (model) return { model, release };
  release();
  throw new Error(failure?.message);
}

/** Waits until the server has all that was typed in a file, or in every file. */
export async function whenSent(file?: ProjectFile): Promise<void> {
  const concerned = [...alive].filter((open) => !file || keyOf(open.file) === keyOf(file));
  const isOffline = concerned.some(({ view }) => view.getState().isOffline);
  const dismiss =
    isOffline && toast('Waiting for the connection', { description: 'Your text is kept in this browser meanwhile.' });
  const views = await Promise.all(
    concerned.map((open) => open.until(({ isSettled, failure }) => isSettled || failure)),
  );
  if (dismiss) dismiss();
  const failed = views.find(({ isSettled }) => !isSettled);
  if (failed) throw new Error(failed.failure?.message);
}

export async function autoSave(open: OpenFile): Promise<void> {
  const { state, isMoved } = await open.until(({ isSettled }) => isSettled);
  if (isMoved || state?.hasConflicts || state?.isReadOnly) return;
  await tryTo(`save ${baseName(open.file.path)}`, call('draft_save', { ...open.file, isAutomatic: true }));
}
