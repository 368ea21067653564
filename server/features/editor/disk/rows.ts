import { isUnder } from '../../../protocol/files/paths.ts';

/** A filter for the rows of a file or of all in a folder. It is a range, since SQLite's LIKE ignores case. */
export function rowsUnder(
  projectId: string,
  path: string,
): { projectId: string; OR?: { path: string | { gt: string; lt: string } }[] } {
  return path === '' ? { projectId } : { projectId, OR: [{ path }, { path: { gt: `${path}/`, lt: `${path}0` } }] };
}

/** Where `path` is after the file or folder `from` became `to`. Undefined if that did not move it. */
export function pathAfterMove(path: string, from: string, to: string): string | undefined {
  return isUnder(path, from) ? to + path.slice(from.length) : undefined;
}
