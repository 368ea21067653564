import type { FileEntry } from '@protocol/files/files.ts';
import { baseName, parentOf } from '@protocol/files/paths.ts';
import type { KeyboardEvent } from 'react';
import { openFile } from '@/_features/editor/index.tsx';
import { isMac, ROW_HEIGHT } from '@/_ui/index.ts';
import { act } from './lazy-actions.ts';
import type { TreeModel } from './model.ts';
import { pathsBetween } from './rows.ts';

/** Letters typed within this time of each other spell one name. */
const TYPING_MS = 700;
let typed = { text: '', at: 0 };

function findTyped(entries: readonly FileEntry[], from: number, letter: string): number {
  const text = (Date.now() - typed.at < TYPING_MS ? typed.text : '') + letter.toLowerCase();
  typed = { text, at: Date.now() };
  const starts = ({ path }: FileEntry): boolean => baseName(path).toLowerCase().startsWith(text);
  const next = entries.findIndex((entry, index) => index >= from + Number(text.length === 1) && starts(entry));
  return next < 0 ? entries.findIndex(starts) : next;
}

/** The keys of a tree, as WAI-ARIA describes them, and those of a file manager. */
export function handleKey(event: KeyboardEvent<HTMLElement>, model: TreeModel, entries: readonly FileEntry[]): void {
  const { cursor, anchor, expanded, selected } = model.state;
  const index = entries.findIndex(({ path }) => path === cursor);
  const entry = entries[index];
  const isOpen = entry?.kind === 'folder' && expanded.has(entry.path);
  const chosen = (): string[] => entries.map(({ path }) => path).filter((path) => selected.has(path));
  const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1;
  const moveTo = (to: number, extend: boolean = event.shiftKey): void => {
    const path = entries[Math.max(0, Math.min(entries.length - 1, to))]?.path;
    if (path === undefined) return;
    if (extend) model.set({ cursor: path, selected: pathsBetween(entries, anchor, path) });
    else model.select([path]);
  };
  const open = (options: Parameters<typeof openFile>[1]): unknown =>
    entry && (entry.kind === 'folder' ? model.toggle(entry.path) : openFile(entry.path, options));
  const remove = (): unknown => act('delete', (actions) => actions.remove(model, chosen()));
  const copy = (isCut: boolean): void => model.set({ clipboard: { paths: new Set(chosen()), isCut } });

  const plain: Record<string, () => unknown> = {
    ArrowDown: () => moveTo(index + 1),
    ArrowUp: () => moveTo(index - 1),
    PageDown: () => moveTo(index + page),
    PageUp: () => moveTo(index - page),
    Home: () => moveTo(0),
    End: () => moveTo(entries.length),
    ArrowRight: () => entry?.kind === 'folder' && (isOpen ? moveTo(index + 1) : model.toggle(entry.path)),
    ArrowLeft: () =>
      entry && (isOpen ? model.toggle(entry.path) : parentOf(entry.path) && model.select([parentOf(entry.path)])),
    Enter: () => open({}),
    ' ': () => open({ isPreview: true, focus: false }),
    F2: () => entry && model.startRenaming(entry),
    Delete: remove,
    Escape: () => model.set({ selected: new Set(), clipboard: undefined, cursor: undefined }),
  };
  const modified: Record<string, () => unknown> = {
    Enter: () => open({ placement: 'beside' }),
    Backspace: remove,
    a: () => model.set({ selected: new Set(entries.map(({ path }) => path)) }),
    c: () => copy(false),
    x: () => copy(true),
    v: () => act('paste', (actions) => actions.paste(model, model.folderFor(cursor))),
    d: () => act('duplicate', (actions) => actions.duplicate(model, chosen())),
    z: () => act('undo', () => model.undoSteps.pop()?.()),
  };
  const hasModifier = isMac ? event.metaKey : event.ctrlKey;
  const isTyping = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
  const action = event.altKey ? undefined : (hasModifier ? modified : plain)[event.key];
  if (!action && (!isTyping || event.altKey)) return;
  event.preventDefault();
  event.stopPropagation();
  if (action) action();
  else {
    const found = findTyped(entries, index, event.key);
    if (found >= 0) moveTo(found, false);
  }
}
