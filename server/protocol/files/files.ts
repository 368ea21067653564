export interface FileEntry {
  path: string;
  /** A link counts as what it leads to, unless that is missing or outside the project. */
  kind: 'file' | 'folder';
  ignored?: boolean | undefined;
  link?: 'inside' | 'outside' | 'broken' | undefined;
}

/** What changed in a project's tree. After `rescan`, list its folders again. */
export interface TreeUpdate {
  set: FileEntry[];
  removed: string[];
  rescan: boolean;
}

export interface SearchRange {
  /** Counted from 1 in the whole line, in UTF-16 units. */
  column: number;
  length: number;
  replacement?: string | undefined;
}

/** A line that matched, or a part of a long one. */
export interface SearchMatch {
  path: string;
  line: number;
  text: string;
  /** The column at which `text` starts. */
  textColumn: number;
  ranges: SearchRange[];
}

/** An upload travels in pieces of at most this size. */
export const UPLOAD_PIECE_BYTES = 2 * 1024 * 1024;

let collator: Intl.Collator | undefined;

/** The order within a folder: folders first, then by name, with numbers by value. */
export function compareEntries(a: FileEntry, b: FileEntry): number {
  if (a.kind !== b.kind) return a.kind === 'folder' ? -1 : 1;
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a.path, b.path) || Number(a.path > b.path) - Number(a.path < b.path);
}

/** How many files quick open lists. */
export const QUICK_OPEN_FILES = 30;
