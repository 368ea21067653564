import type { FileEntry } from '@protocol/files/files.ts';
import type { Naming, TreeState } from './model.ts';

export interface EntryRow {
  type: 'entry';
  entry: FileEntry;
  depth: number;
  position: number;
  siblings: number;
}

export type Row =
  | EntryRow
  | { type: 'naming'; naming: Naming; depth: number }
  | { type: 'note'; folder: string; text: string; depth: number };

/** The lines of the tree, top to bottom. */
export function rowsOf({ folders, expanded, naming }: Pick<TreeState, 'folders' | 'expanded' | 'naming'>): Row[] {
  const rows: Row[] = [];
  const add = (path: string, depth: number): void => {
    const { entries = [], problem } = folders.get(path) ?? {};
    if (naming?.folder === path && naming.renamed === undefined) rows.push({ type: 'naming', naming, depth });
    entries.forEach((entry, index) => {
      if (naming?.renamed === entry.path) rows.push({ type: 'naming', naming, depth });
      else rows.push({ type: 'entry', entry, depth, position: index + 1, siblings: entries.length });
      if (entry.kind === 'folder' && expanded.has(entry.path)) add(entry.path, depth + 1);
    });
    if (problem) rows.push({ type: 'note', folder: path, text: problem, depth });
  };
  add('', 0);
  return rows;
}

export function keyOf(row: Row): string {
  return row.type === 'entry' ? row.entry.path : `/${row.type}/${row.type === 'note' ? row.folder : ''}`;
}

export function entriesOf(rows: readonly Row[]): FileEntry[] {
  return rows.filter((row) => row.type === 'entry').map(({ entry }) => entry);
}

/** The paths from one row to another, in either order. */
export function pathsBetween(entries: readonly FileEntry[], from: string | undefined, to: string): Set<string> {
  const end = entries.findIndex(({ path }) => path === to);
  const start = entries.findIndex(({ path }) => path === from);
  const ends = [start < 0 ? end : start, end];
  return new Set(entries.slice(Math.min(...ends), Math.max(...ends) + 1).map(({ path }) => path));
}
