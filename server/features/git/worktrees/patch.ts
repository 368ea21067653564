import { cp, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Patch } from '../../../protocol/files/versions.ts';
import { nulEnded, readPatch } from '../../checkpoint/index.ts';
import type { Repository } from '../repository/repositories.ts';

/** A diff from `base` to the files on disk. Untracked ones enter through a scratch index and scratch objects. */
export async function patchSince(
  tree: Omit<Repository, 'projectId'>,
  base: string,
  scratchParent: string,
  mayRead: (path: string) => boolean,
): Promise<Patch> {
  const scratch = await mkdtemp(join(scratchParent, 'diff-'));
  const env = {
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_OBJECT_DIRECTORY: scratch,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(tree.commonFolder, 'objects')),
  };
  try {
    const git = tree.git.with({ env });
    // Git judges by the index's own time which entries to distrust.
    await cp(join(tree.gitFolder, 'index'), env.GIT_INDEX_FILE, { preserveTimestamps: true });
    const untracked = await git.fields(['ls-files', '-z', '--others', '--exclude-standard']);
    const input = nulEnded(untracked.filter((path) => !path.endsWith('/')));
    await git.run(['update-index', '--add', '--replace', '-z', '--stdin'], { input });
    return await readPatch(git, [base], undefined, mayRead);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
