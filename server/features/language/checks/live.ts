import { Channel, type Dispose } from '../../../core/index.ts';
import { isUnder } from '../../../protocol/files/paths.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Watcher } from '../../watcher/index.ts';
import type { Servers } from '../servers/servers.ts';
import { within } from '../waiting.ts';
import type { Checker } from './checker.ts';

/** The pause in typing after which files are checked. */
const PAUSE_MS = 250;
const PATIENCE_MS = 60_000;
/** How many files that are not open, but had problems, are looked at again after each change. */
const MAX_RECHECKED = 100;

interface Followed {
  /** How many editors show each file. The one last changed or opened comes last. */
  shown: Map<string, number>;
  stopWatching: Dispose;
  timer?: NodeJS.Timeout;
  round?: AbortController;
}

/** Keeps the problems of the files that are open in an editor current. */
export class LiveChecks {
  /** Carries nothing: an editor follows `<projectId>/<path>` for as long as it shows that file. */
  readonly editedFiles = new Channel<never>({ onSubscribe: (scope = '') => this.show(scope) });
  private readonly followed = new Map<string, Followed>();

  constructor(
    private readonly servers: Servers,
    private readonly checker: Checker,
    private readonly services: { projects: Projects; watcher: Watcher; editor: Editor },
  ) {
    servers.isInEditor = (projectId, path) => this.followed.get(projectId)?.shown.has(path) ?? false;
    servers.outdated.on((projectId) => this.schedule(projectId));
    services.editor.textChanged.on(({ projectId, path }) => {
      const shown = this.followed.get(projectId)?.shown;
      const count = shown?.get(path);
      if (count && shown?.delete(path)) shown.set(path, count);
      if (this.matters(path)) this.schedule(projectId);
    });
    checker.recorded.on((projectId) => this.follow(projectId));
  }

  stopAll(): void {
    for (const { timer, round } of this.followed.values()) {
      clearTimeout(timer);
      round?.abort();
    }
    this.followed.clear();
  }

  private async show(scope: string): Promise<Dispose> {
    const [projectId = '', ...segments] = scope.split('/');
    const { path } = await this.services.projects.resolve(projectId, segments.join('/'));
    const { shown } = this.follow(projectId);
    shown.set(path, (shown.get(path) ?? 0) + 1);
    if (this.matters(path)) this.schedule(projectId);
    return () => {
      const count = (shown.get(path) ?? 1) - 1;
      if (count > 0) shown.set(path, count);
      else shown.delete(path);
      this.releaseIfIdle(projectId);
    };
  }

  private matters(path: string): boolean {
    const { catalogue } = this.servers;
    return (
      catalogue.forPath(path) !== undefined || catalogue.all().some(({ configuration }) => configuration?.test(path))
    );
  }

  private follow(projectId: string): Followed {
    const followed = this.followed.get(projectId) ?? {
      shown: new Map(),
      stopWatching: this.services.watcher.watch(projectId, ({ changes, rescan }) => {
        const deleted = changes.filter(({ type }) => type === 'deleted');
        for (const { path } of deleted.length > 0 ? this.checker.known.values(projectId) : []) {
          if (deleted.some((gone) => isUnder(path, gone.path))) this.checker.record(projectId, path, []);
        }
        if (rescan || deleted.length > 0 || changes.some(({ path }) => this.matters(path))) this.schedule(projectId);
      }),
    };
    this.followed.set(projectId, followed);
    return followed;
  }

  private releaseIfIdle(projectId: string): void {
    const followed = this.followed.get(projectId);
    if (!followed || followed.shown.size > 0 || this.checker.known.values(projectId).length > 0) return;
    followed.stopWatching();
    this.followed.delete(projectId);
  }

  private schedule(projectId: string): void {
    const followed = this.followed.get(projectId);
    if (!followed) return;
    clearTimeout(followed.timer);
    followed.round?.abort();
    followed.timer = setTimeout(() => void this.checkAll(projectId, followed), PAUSE_MS).unref();
  }

  private async checkAll(projectId: string, followed: Followed): Promise<void> {
    const round = new AbortController();
    followed.round = round;
    const troubled = this.checker.known
      .values(projectId)
      .slice(0, MAX_RECHECKED)
      .map(({ path }) => path);
    const paths = [...new Set([...[...followed.shown.keys()].reverse(), ...troubled])];
    const running = new Set(this.servers.running(projectId).map(({ definition }) => definition));
    await Promise.all(
      this.servers.catalogue.all().map(async (definition) => {
        // A problem in a file that nobody has open is no reason to start a server.
        const own = paths.filter(
          (path) =>
            this.servers.catalogue.forPath(path) === definition &&
            (followed.shown.has(path) || running.has(definition)),
        );
        for (const path of own) {
          if (round.signal.aborted) return;
          // A server that cannot be had says so in its state.
          await within(PATIENCE_MS, round.signal, (signal) =>
            this.servers.using(projectId, definition, signal, (session) =>
              this.checker.checkFile(projectId, session, path, signal),
            ),
          ).catch(() => {});
        }
      }),
    );
    this.releaseIfIdle(projectId);
  }
}
