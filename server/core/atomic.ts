import { mkdir, open, realpath, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { newId } from './ids.ts';
import { Emitter } from './state/emitter.ts';

export const STAGED_NAME = /^\.berth_[0-9a-f]+\.tmp$/;
/** Fires with the folder in which a temporary file is about to be made. */
export const staging = new Emitter<string>();

/** New content that is safely on disk beside its file, and has not yet taken its place. */
export interface Staged {
  commit(): Promise<void>;
  discard(): Promise<void>;
}

/**
 * Prepares to replace a file with `bytes`, or with nothing. It is a step of its own so that a full disk shows before any
 * file of a group has changed. `like` is the file whose mode and owner are kept, or just the mode of a new one.
 */
export async function stage(
  absolute: string,
  bytes: Buffer | null,
  like?: { mode: number; uid?: number; gid?: number },
): Promise<Staged> {
  if (bytes === null) return { commit: () => rm(absolute, { force: true }), discard: async () => {} };
  const temporary = join(dirname(absolute), `.${newId('berth')}.tmp`);
  const discard = (): Promise<void> => rm(temporary, { force: true });
  await mkdir(dirname(absolute), { recursive: true });
  staging.emit(dirname(absolute));
  const handle = await open(temporary, 'wx', like?.mode);
  try {
    await handle.writeFile(bytes);
    if (like?.uid !== undefined) {
      const { uid, gid = -1 } = like;
      // Only root may give a file away. Anyone else's save makes it theirs, as in any editor that saves by renaming.
      await handle.chown(uid, gid).catch(() => handle.chown(-1, gid).catch(() => {}));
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

/** Replaces a file whole or not at all, even on a full disk. A link to it stays a link. */
export async function writeAtomic(file: string, content: string | Buffer, mode = 0o666): Promise<void> {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const staged = await stage(await realpath(file).catch(() => file), bytes, { mode });
  try {
    await staged.commit();
  } catch (error) {
    await staged.discard();
    throw error;
  }
}
