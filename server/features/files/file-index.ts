import { createHash } from 'node:crypto';
import type { Dispose } from '../../core/index.ts';
import type { FileChange } from '../../protocol/files/watcher.ts';
import type { Watcher } from '../watcher/index.ts';
import type { Ripgrep } from './ripgrep.ts';

/** A home folder or a whole disk opened as a project is listed only this far. */
export const MAX_INDEXED_FILES = 1_000_000;
/** A project's list is dropped when nobody has asked for it for this long. */
const IDLE_MS = 5 * 60 * 1000;

const versions = new WeakMap<readonly string[], string>();

/** The same for any two lists of the same paths. */
export function versionOfList(paths: readonly string[]): string {
  const version = versions.get(paths) ?? createHash('sha256').update(paths.join('\0')).digest('base64url');
  versions.set(paths, version);
  return version;
}

interface Kept {
  paths: Promise<readonly string[]> | undefined;
  /** What `paths` resolved to. */
  known: readonly string[] | undefined;
  idle: NodeJS.Timeout;
  stop: Dispose;
}

/** The files of each project that are not ignored, sorted. A list is kept until a file comes or goes. */
export class FileIndex {
  private readonly kept = new Map<string, Kept>();

  constructor(
    private readonly ripgrep: Ripgrep,
    private readonly watcher: Watcher,
  ) {}

  /** The list as of the watcher's last batch. `fresh` walks the disk in any case. */
  list(projectId: string, { fresh = false } = {}): Promise<readonly string[]> {
    const kept = this.kept.get(projectId) ?? this.keep(projectId);
    kept.idle.refresh();
    if (kept.paths && !fresh) return kept.paths;
    const paths = this.walk(projectId);
    kept.paths = paths;
    kept.known = undefined;
    paths.then(
      (known) => kept.paths === paths && Object.assign(kept, { known }),
      () => this.forget(projectId),
    );
    return paths;
  }

  /** Whether the project has more files than `count`. It counts no further, and keeps none. */
  async exceeds(projectId: string, count: number): Promise<boolean> {
    let seen = this.kept.get(projectId)?.known?.length ?? 0;
    if (seen === 0) await this.eachFile(projectId, () => ++seen <= count);
    return seen > count;
  }

  forget(projectId: string): void {
    const kept = this.kept.get(projectId);
    if (kept) kept.paths = kept.known = undefined;
  }

  private keep(projectId: string): Kept {
    const kept: Kept = {
      paths: undefined,
      known: undefined,
      stop: this.watcher.watch(projectId, ({ changes, rescan }) => {
        if (rescan || changes.some((change) => this.alters(projectId, kept.known, change))) this.forget(projectId);
      }),
      idle: setTimeout(() => {
        kept.stop();
        this.kept.delete(projectId);
      }, IDLE_MS).unref(),
    };
    this.kept.set(projectId, kept);
    return kept;
  }

  /** Saving a file, which is most changes, does not. */
  private alters(projectId: string, known: readonly string[] | undefined, { path, type }: FileChange): boolean {
    if (type === 'changed') return false;
    if (!known) return true;
    const isListed = known[firstFrom(known, path)] === path;
    if (type === 'created') return !isListed && !this.watcher.ignoreRules(projectId).ignoresFile(path);
    return isListed || known[firstFrom(known, `${path}/`)]?.startsWith(`${path}/`) === true;
  }

  private async walk(projectId: string): Promise<readonly string[]> {
    const paths: string[] = [];
    await this.eachFile(projectId, (path) => paths.push(path) < MAX_INDEXED_FILES);
    return paths.sort();
  }

  private async eachFile(projectId: string, onRecord: (path: string) => boolean): Promise<void> {
    const args = ['--files', '--null', ...this.ripgrep.walkArguments(projectId)];
    await this.ripgrep.run(projectId, { args, separator: '\0', onRecord });
  }
}

/** The position of the first of `sorted` that is not before `path`. */
function firstFrom(sorted: readonly string[], path: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? '') < path) low = middle + 1;
    else high = middle;
  }
  return low;
}
