import { ToolError } from '../../../protocol/result.ts';
import type { FileWrite } from '../disk/plan.ts';
import type { DiskFile, Reader } from '../disk/reader.ts';
import { toLf } from '../text/line-endings.ts';
import { merge, preferMine } from '../text/merge.ts';
import type { History, HistoryEntry } from './history.ts';

/** An entry's two sides as LF text. Null stands for no file, and undefined for a binary one. */
export async function textsOf(
  history: History,
  reader: Reader,
  entry: HistoryEntry,
): Promise<{ before: string | null | undefined; after: string | null | undefined }> {
  const read = async (version: string | null): Promise<string | null | undefined> => {
    if (version === null) return null;
    const decoded = await reader.decode(entry, await history.blobs.get(version), version);
    return decoded && toLf(decoded.text);
  };
  return { before: await read(entry.beforeVersion), after: await read(entry.afterVersion) };
}

/** The write that takes an entry back. Later changes to other lines of the file stay. */
export async function reverting(
  history: History,
  reader: Reader,
  entry: HistoryEntry,
  now: DiskFile | undefined,
): Promise<FileWrite> {
  const { path, beforeVersion, afterVersion } = entry;
  const baseVersion = now?.version ?? null;
  if (baseVersion === afterVersion || baseVersion === beforeVersion) {
    return { path, baseVersion, text: beforeVersion === null ? null : await history.blobs.get(beforeVersion) };
  }
  const { before, after } = await textsOf(history, reader, entry);
  if (now?.decoded && typeof before === 'string' && typeof after === 'string') {
    const { text, isClean } = merge(after, toLf(now.decoded.text), before, preferMine);
    if (isClean) return { path, baseVersion, text };
  }
  throw new ToolError(
    'CONFLICT',
    `${path} has since changed in the same place, so nothing was undone. Undo the later change first, or restore a version from the file's history.`,
  );
}
