import { watch } from 'node:fs';
import { join } from 'node:path';
import { Collection, type Dispose, type Logger } from '../../core/index.ts';
import { childOf } from '../../protocol/files/paths.ts';
import type { FileChanges, WatchState } from '../../protocol/files/watcher.ts';
import type { Projects } from '../project/index.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { ProjectWatch } from './project-watch.ts';

interface Shared {
  watch: ProjectWatch;
  holders: number;
  linger?: NodeJS.Timeout;
}

/** A project stays watched this long after its last listener, so that a reload does not walk it again. */
const LINGER_MS = 15_000;

/** Tells features what changes on disk. A project is watched only while something listens. */
export class Watcher {
  readonly states = new Collection<WatchState>();
  private readonly shared = new Map<string, Shared>();

  constructor(
    private readonly projects: Projects,
    private readonly log: Logger,
  ) {}

  /**
   * Hears a project's changes in batches. An ignored file such as `.env` is reported, and so is an ignored folder's
   * own coming and going, but not what such a folder holds: see `alsoWatch`.
   */
  watch(projectId: string, listener: (batch: FileChanges) => unknown): Dispose {
    const shared = this.hold(projectId);
    const stop = shared.watch.changed.on((batch) => {
      (async () => listener(batch))().catch((error: unknown) => this.logFailure(error));
    });
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      stop();
      if (--shared.holders === 0) shared.linger = setTimeout(() => this.end(projectId), LINGER_MS).unref();
    };
  }

  /**
   * Has the direct entries of an ignored folder reported to the project's listeners too, for as long as someone
   * looks at one. It does nothing for any other folder.
   */
  alsoWatch(projectId: string, folder: string): Dispose {
    if (!this.ignoreRules(projectId).ignoresFolder(folder)) return () => {};
    try {
      const handle = watch(join(this.projects.get(projectId).path, folder), { persistent: false }, (type, name) => {
        if (name) this.shared.get(projectId)?.watch.note(childOf(folder, name), type === 'rename');
      }).on('error', () => handle.close());
      return () => handle.close();
    } catch {
      return () => {};
    }
  }

  /** Reports a change that Berth itself made, which then shows even in a folder that is not watched. */
  announce(projectId: string, path: string): void {
    this.shared.get(projectId)?.watch.note(path, true);
  }

  ignoreRules(projectId: string): IgnoreRules {
    return this.shared.get(projectId)?.watch.rules ?? new IgnoreRules(this.projects.get(projectId).path);
  }

  async close(): Promise<void> {
    await Promise.all([...this.shared.keys()].map((projectId) => this.end(projectId)));
  }

  private hold(projectId: string): Shared {
    const shared = this.shared.get(projectId) ?? {
      holders: 0,
      watch: new ProjectWatch(
        this.projects.get(projectId).path,
        (status) => this.states.set(projectId, { projectId, ...status }),
        (error) => this.logFailure(error),
      ),
    };
    this.shared.set(projectId, shared);
    clearTimeout(shared.linger);
    shared.holders++;
    return shared;
  }

  private async end(projectId: string): Promise<void> {
    const shared = this.shared.get(projectId);
    this.shared.delete(projectId);
    await shared?.watch.close();
    if (!this.shared.has(projectId)) this.states.delete(projectId);
  }

  private logFailure(error: unknown): void {
    this.log.error({ err: error }, 'following a change on disk failed');
  }
}
