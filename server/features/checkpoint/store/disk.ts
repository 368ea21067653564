import { lstatSync, rmdirSync, rmSync, type Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentOf } from '../../../protocol/files/paths.ts';

/** A path with one character for each byte, so that a name which is not valid UTF-8 survives. */
export type RawPath = string;

const CALLS_PER_TURN = 500;

export function toRaw(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function fromRaw(path: RawPath): string {
  return Buffer.from(path, 'latin1').toString();
}

/** Runs quick blocking calls, which cost a fraction of their asynchronous forms, without stalling the server. */
export async function inTurns<Item>(items: Iterable<Item>, step: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    step(item);
    if (++count % CALLS_PER_TURN === 0) await nextTurn();
  }
}

/** One look at a project's files, which follows no link. */
export class Disk {
  private readonly obstacles = new Map<RawPath, RawPath | undefined>();
  private readonly root: RawPath;

  constructor(root: string) {
    this.root = toRaw(root);
  }

  absolute(path: RawPath): Buffer {
    return Buffer.from(`${this.root}/${path}`, 'latin1');
  }

  stat(path: RawPath): Stats | undefined {
    try {
      return lstatSync(this.absolute(path), { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  /** The file, link or nested repository that stands where one of a path's folders would be. */
  obstacleAbove(path: RawPath): RawPath | undefined {
    const folder = parentOf(path);
    if (folder === '') return undefined;
    if (!this.obstacles.has(folder)) {
      const stats = this.stat(folder);
      const isObstacle = stats && (!stats.isDirectory() || this.isRepository(folder));
      this.obstacles.set(folder, this.obstacleAbove(folder) ?? (isObstacle ? folder : undefined));
    }
    return this.obstacles.get(folder);
  }

  /** Deletes files, and the folders that this leaves empty. */
  async remove(paths: readonly RawPath[]): Promise<void> {
    await inTurns(paths, (path) => rmSync(this.absolute(path), { force: true }));
    await inTurns(new Set(paths.map(parentOf)), (folder) => {
      try {
        for (let each = folder; each !== ''; each = parentOf(each)) rmdirSync(this.absolute(each));
      } catch {
        // The first folder that still holds something ends the climb.
      }
    });
  }

  isRepository(folder: RawPath): boolean {
    return this.stat(`${folder}/.git`) !== undefined;
  }
}

export function removeFiles(root: string, paths: readonly string[]): Promise<void> {
  return new Disk(root).remove(paths.map(toRaw));
}
