import { baseName, childOf, isUnder, parentOf } from '@protocol/files/paths.ts';
import { createElement } from 'react';
import { call } from '@/_client/index.ts';
import { openFile } from '@/_features/editor/index.tsx';
import { FileIcon, formatCount, formatRelativeTime, quickPick, toast } from '@/_ui/index.ts';
import type { Naming, TreeModel } from './model.ts';
import { entriesOf, rowsOf } from './rows.ts';

export function describePaths(paths: readonly string[]): string {
  return paths.length === 1 ? baseName(paths[0] ?? '') : formatCount(paths.length, 'item');
}

/** Leaves out what lies within another of the paths. */
function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  const isWithin = (path: string): boolean => path !== '' && (all.has(path) || isWithin(parentOf(path)));
  return paths.filter((path) => !isWithin(parentOf(path)));
}

/** Moves one entry. The folders that were open in it are open in its new place. */
async function move(model: TreeModel, from: string, to: string): Promise<string> {
  const open = [...model.state.expanded].filter((folder) => isUnder(folder, from));
  const { path } = await call('workspace_move', { projectId: model.projectId, from, to });
  for (const folder of open) model.toggle(path + folder.slice(from.length), true);
  return path;
}

function undoByDeleting({ projectId, undoSteps }: TreeModel, paths: string[]): void {
  if (paths.length > 0) undoSteps.push(() => call('workspace_delete', { projectId, paths }));
}

/** Creates or renames. `onAccepted` is called before a new file opens and takes the keyboard. */
export async function name(model: TreeModel, naming: Naming, given: string, onAccepted: () => void): Promise<void> {
  const { renamed } = naming;
  const kind = given.endsWith('/') ? 'folder' : naming.kind;
  const path =
    renamed === undefined
      ? (await call('workspace_create', { projectId: model.projectId, path: given, kind })).path
      : await move(model, renamed, given);
  onAccepted();
  model.reveal(path);
  if (renamed !== undefined) {
    model.undoSteps.push(async () => model.reveal(await move(model, path, renamed)));
    return;
  }
  undoByDeleting(model, [path]);
  if (kind === 'file') await openFile(path);
}

/** Moves or copies entries into a folder. A failure stops it, and what was done until then can be undone. */
export async function transfer(model: TreeModel, paths: string[], folder: string, how: 'move' | 'copy'): Promise<void> {
  const done: [from: string, to: string][] = [];
  try {
    for (const from of outermost(paths)) {
      const to = childOf(folder, baseName(from));
      if (how === 'copy') {
        const copy = { projectId: model.projectId, from, to: folder === from ? from : to };
        done.push([from, (await call('workspace_copy', copy)).path]);
      } else if (from !== to) done.push([from, await move(model, from, to)]);
    }
  } finally {
    const arrived = done.map(([, to]) => to);
    if (done.length > 0) model.reveal(...arrived);
    if (how === 'copy') undoByDeleting(model, arrived);
    else if (done.length > 0) {
      offerUndo(model, `Moved ${describePaths(arrived)} to ${baseName(folder) || 'the project’s folder'}`, async () => {
        for (const [from, to] of done) await move(model, to, from);
        model.reveal(...done.map(([from]) => from));
      });
    }
  }
}

export async function paste(model: TreeModel, folder: string): Promise<void> {
  const { clipboard } = model.state;
  if (!clipboard) return;
  await transfer(model, [...clipboard.paths], folder, clipboard.isCut ? 'move' : 'copy');
  if (clipboard.isCut) model.set({ clipboard: undefined });
}

export async function duplicate(model: TreeModel, paths: string[]): Promise<void> {
  const copies: string[] = [];
  for (const from of outermost(paths)) {
    copies.push((await call('workspace_copy', { projectId: model.projectId, from })).path);
  }
  undoByDeleting(model, copies);
  model.reveal(...copies);
}

export async function remove(model: TreeModel, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const { projectId } = model;
  const shown = entriesOf(rowsOf(model.state)).map(({ path }) => path);
  const { items } = await call('workspace_delete', { projectId, paths });
  const gone = new Set(items.map(({ path }) => path));
  const stays = (path: string): boolean => path === '' || (!gone.has(path) && stays(parentOf(path)));
  const at = shown.findIndex((path) => gone.has(path));
  const neighbour = shown.slice(at).find(stays) ?? shown.slice(0, at).at(-1);
  model.select(neighbour === undefined ? [] : [neighbour]);
  offerUndo(model, `Moved ${describePaths([...gone])} to the trash`, async () => {
    const restored: string[] = [];
    for (const { trashId } of items) restored.push((await call('workspace_restore', { projectId, trashId })).path);
    model.reveal(...restored);
  });
}

export async function restoreFromTrash(model: TreeModel): Promise<void> {
  const { projectId } = model;
  const trashId = await quickPick({
    placeholder: 'Restore from the trash',
    emptyText: 'The trash is empty.',
    items: call('workspace_trash_list', { projectId }).then(({ items }) =>
      items.map(({ trashId: value, path, kind, deletedAt, deletedBy }) => ({
        value,
        label: baseName(path),
        detail: parentOf(path),
        icon: createElement(FileIcon, { path, isFolder: kind === 'folder' }),
        hint: `${deletedBy}, ${formatRelativeTime(deletedAt)}`,
      })),
    ),
  });
  if (trashId !== undefined) model.reveal((await call('workspace_restore', { projectId, trashId })).path);
}

/** One step, taken by the toast's button or by Mod+Z in the tree, whichever comes first. */
function offerUndo({ undoSteps }: TreeModel, title: string, undo: () => Promise<void>): void {
  const step = (): Promise<void> => {
    dismiss();
    return undo();
  };
  const run = (): unknown => undoSteps.includes(step) && undoSteps.splice(undoSteps.indexOf(step), 1)[0]?.();
  const dismiss = toast(title, { id: 'files.undo', action: { label: 'Undo', run } });
  undoSteps.push(step);
}
