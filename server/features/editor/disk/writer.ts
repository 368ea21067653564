import { mapInParallel, type Staged, stage } from '../../../core/index.ts';
import type { Caller } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Projects } from '../../project/index.ts';
import type { History } from '../history/history.ts';
import { explain } from './errors.ts';
import type { Locks } from './locks.ts';
import { type Change, changedOnDisk, type FileWrite, plan } from './plan.ts';
import { type FileRef, type Reader, statIfThere } from './reader.ts';

export interface WriteOptions {
  caller: Caller;
  /** What the history calls this write, as in "Replace in files". */
  label: string;
  signal?: AbortSignal | undefined;
}

export interface Written {
  /** Names the write in the history, to undo it as a whole. */
  groupId: string;
  /** In the order given. The version of a file that is not there is null. */
  files: { path: string; version: string | null; previousVersion: string | null }[];
}

const notSaved = ({ ref }: Change): string => `${ref.path} was not saved, and is as it was`;

/** Time passes between reading a file and replacing it, and other programs take no lock of ours. */
async function assertUntouched({ ref, before }: Change): Promise<void> {
  const now = await statIfThere(ref.absolute);
  const same = (['ino', 'size', 'mtimeMs', 'ctimeMs'] as const).every((key) => now?.[key] === before?.stats[key]);
  if (!same) throw changedOnDisk(ref.path);
}

/** The one way that Berth changes a file's content: serialised, atomic, in its own encoding, and into the history. */
export class Writer {
  constructor(
    private readonly projects: Projects,
    private readonly locks: Locks,
    private readonly reader: Reader,
    private readonly history: History,
    /** Runs for each changed file while it is still locked. */
    private readonly afterWrite: (change: Change, caller: Caller) => Promise<void>,
  ) {}

  async locate(projectId: string, path: string): Promise<FileRef> {
    return { projectId, ...(await this.projects.resolve(projectId, path)) };
  }

  /** Writes all of the files or none. */
  async write(projectId: string, writes: readonly FileWrite[], options: WriteOptions): Promise<Written> {
    const targets = await this.locateAll(projectId, writes);
    return this.locks.hold(
      targets.map(([ref]) => ref.absolute),
      () => this.writeLocked(targets, options),
    );
  }

  /** What `write` would do. */
  async preview(projectId: string, writes: readonly FileWrite[]): Promise<Change[]> {
    return this.planAll(await this.locateAll(projectId, writes));
  }

  /** For a caller that holds the files' locks. */
  async writeLocked(
    targets: readonly [FileRef, FileWrite][],
    { caller, label, signal }: WriteOptions,
  ): Promise<Written> {
    const planned = await this.planAll(targets, signal);
    const changes = planned.filter(({ before, after }) => before?.version !== after?.version);
    const staged: Staged[] = [];
    let groupId: string;
    try {
      await mapInParallel(changes, async (change, index) => {
        signal?.throwIfAborted();
        const like = (change.before ?? change.write.like)?.stats ?? { mode: change.write.isExecutable ? 0o777 : 0o666 };
        staged[index] = await stage(change.ref.absolute, change.after?.bytes ?? null, like).catch((error: unknown) =>
          Promise.reject(explain(error, notSaved(change))),
        );
      });
      groupId = await this.history.record(changes, caller, label, async () => {
        await Promise.all(changes.map(assertUntouched));
        signal?.throwIfAborted();
        await this.commit(changes, staged);
      });
    } catch (error) {
      await Promise.allSettled(staged.map((each) => each.discard()));
      throw error;
    }
    for (const change of planned) {
      const { ref, before, after } = change;
      const encoding = after?.decoded?.encoding;
      const isPlain = encoding === 'utf-8' && (before?.decoded?.encoding ?? encoding) === encoding;
      if (after && encoding && !isPlain && !Buffer.isBuffer(change.write.text))
        await this.reader.remember(ref, encoding, after.version);
      await this.afterWrite(change, caller);
    }
    const files = planned.map(({ ref, before, after }) => ({
      path: ref.path,
      version: after?.version ?? null,
      previousVersion: before?.version ?? null,
    }));
    return { groupId, files };
  }

  /** If one file cannot be replaced, those before it are put back. */
  private async commit(changes: readonly Change[], staged: readonly Staged[]): Promise<void> {
    for (const [index, change] of changes.entries()) {
      try {
        await staged[index]?.commit();
      } catch (error) {
        for (const { ref, before } of changes.slice(0, index))
          await (await stage(ref.absolute, before?.bytes ?? null, before?.stats)).commit();
        throw explain(error, notSaved(change));
      }
    }
  }

  private async locateAll(projectId: string, writes: readonly FileWrite[]): Promise<[FileRef, FileWrite][]> {
    const folder = writes.find(({ path }) => path.endsWith('/'));
    if (folder) throw new ToolError('VALIDATION_ERROR', `${folder.path} names a folder. Name a file.`);
    const targets = await Promise.all(
      writes.map(async (write): Promise<[FileRef, FileWrite]> => [await this.locate(projectId, write.path), write]),
    );
    const seen = new Set<string>();
    for (const [{ path }] of targets) {
      if (seen.has(path))
        throw new ToolError('VALIDATION_ERROR', `${path} is changed twice in one call. Combine the changes.`);
      seen.add(path);
    }
    return targets;
  }

  private planAll(targets: readonly [FileRef, FileWrite][], signal?: AbortSignal): Promise<Change[]> {
    return mapInParallel(targets, async ([ref, write]) => {
      signal?.throwIfAborted();
      return plan(ref, write, await this.reader.read(ref));
    });
  }
}
