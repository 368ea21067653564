import type { Stats } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { newId } from '../../../core/index.ts';

/** New content that is safely on disk beside its file, and has not yet taken its place. */
export interface Staged {
  commit(): Promise<void>;
  discard(): Promise<void>;
}

/**
 * Prepares to replace a file with `bytes`, or with nothing, keeping the mode and owner in `like`. It is a step of its
 * own so that a full disk shows before any file of a group has changed.
 */
export async function stage(
  absolute: string,
  bytes: Buffer | null,
  like?: Pick<Stats, 'mode' | 'uid' | 'gid'>,
): Promise<Staged> {
  if (bytes === null) return { commit: () => rm(absolute, { force: true }), discard: async () => {} };
  const temporary = join(dirname(absolute), `.${newId('berth')}.tmp`);
  const discard = (): Promise<void> => rm(temporary, { force: true });
  await mkdir(dirname(absolute), { recursive: true });
  const handle = await open(temporary, 'wx', like?.mode);
  try {
    await handle.writeFile(bytes);
    if (like) {
      // Only root may give a file away. Anyone else's save makes it theirs, as in any editor that saves by renaming.
      await handle.chown(like.uid, like.gid).catch(() => handle.chown(-1, like.gid).catch(() => {}));
      await handle.chmod(like.mode);
    }
    await handle.sync();
  } catch (error) {
    await discard();
    throw error;
  } finally {
    await handle.close();
  }
  return { commit: () => rename(temporary, absolute), discard };
}
