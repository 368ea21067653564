import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { isUnder } from '../../../protocol/files/paths.ts';
import { descendants } from '../../files/index.ts';
import { MAX_REVIEWED_FILES } from '../limits.ts';

/** What one call created, copied, restored or moved. Whatever else is found there later is someone else's. */
export interface Placement {
  /** Where it was moved from. */
  from?: string | undefined;
  to: string;
  files: string[];
}

/** The files at a path of the project, as many as a review can list. */
export async function filesAt(root: string, path: string): Promise<string[]> {
  if (!(await lstat(join(root, path))).isDirectory()) return [path];
  const files: string[] = [];
  for await (const each of descendants(join(root, path)))
    if (each.kind !== 'folder') files.push(`${path}/${each.path}`);
  return files.sort().slice(0, MAX_REVIEWED_FILES);
}

/** Whether these calls put a file there and, if they moved it, whether undoing them would bring it back where it was. */
export function canTakeBack(placements: Placement[], path: string, canReturnTo: (path: string) => boolean): boolean {
  const index = placements.findLastIndex(({ to }) => isUnder(path, to));
  const placement = placements[index];
  if (!placement?.files.includes(path)) return false;
  if (placement.from === undefined) return true;
  const origin = placement.from + path.slice(placement.to.length);
  return canReturnTo(origin) || canTakeBack(placements.slice(0, index), origin, canReturnTo);
}
