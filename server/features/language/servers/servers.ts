import * as z from 'zod';
import { Collection, type Core, Emitter, type Setting } from '../../../core/index.ts';
import type { LanguageServerState } from '../../../protocol/files/language.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Watcher } from '../../watcher/index.ts';
import { abortable } from '../waiting.ts';
import { Approvals } from './approvals.ts';
import { Catalogue, type ServerDefinition } from './catalogue.ts';
import type { TextSource } from './documents.ts';
import type { Session } from './session.ts';

/** A server that crashes this often within the window is left stopped until the window has passed. */
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 3 * 60 * 1000;

interface Slot {
  projectId: string;
  definition: ServerDefinition;
  starting?: Promise<Session> | undefined;
  session?: Session | undefined;
  users: number;
  installedStamp?: string;
  idle?: NodeJS.Timeout;
  crashes: { at: number; cause: string }[];
}

/** Says why a server cannot be had at all, as opposed to a failure of one request. */
export class Unavailable extends ToolError {}

/** Starts each project's language servers on first need, and stops them when idle. */
export class Servers {
  readonly states = new Collection<LanguageServerState>({ scopeOf: ({ projectId }) => projectId });
  readonly catalogue: Catalogue;
  readonly approvals: Approvals;
  /** Fires with a project's id when what its servers said may no longer hold. */
  readonly outdated = new Emitter<string>();
  /** Set by what tracks the editor's files. */
  isInEditor: (projectId: string, path: string) => boolean = () => false;
  private readonly slots = new Map<string, Slot>();
  private readonly idleSeconds: Setting<number>;

  constructor(
    private readonly core: Core,
    private readonly services: { projects: Projects; watcher: Watcher; editor: Editor },
  ) {
    this.catalogue = new Catalogue(core);
    this.approvals = new Approvals(core.db);
    this.idleSeconds = core.settings.define('language.idleSeconds', {
      title: 'Stop when idle',
      description: 'Seconds after its last use at which a language server stops. It starts again when needed.',
      schema: z.int().min(1).max(86_400),
      default: 600,
    });
    this.catalogue.custom.changed.on(() => this.reset());
    services.editor.textChanged.on(({ projectId, path }) => {
      for (const session of this.running(projectId)) session.documents.markStale((each) => each === path);
    });
  }

  running(projectId: string): Session[] {
    return [...this.slots.values()].flatMap((slot) => (slot.projectId === projectId && slot.session) || []);
  }

  definitionFor(path: string): ServerDefinition {
    const definition = this.catalogue.forPath(path);
    if (definition) return definition;
    throw new Unavailable(
      'NOT_FOUND',
      `No language server handles ${path}. One can be added in Settings, under Languages.`,
    );
  }

  /** Runs `work` with a server, and once more if the server crashes under it. */
  async using<Value>(
    projectId: string,
    definition: ServerDefinition,
    signal: AbortSignal,
    work: (session: Session) => Promise<Value>,
  ): Promise<Value> {
    const key = `${projectId}/${definition.id}`;
    const slot = this.slots.get(key) ?? { projectId, definition, users: 0, crashes: [] };
    this.slots.set(key, slot);
    this.followInstalls(slot);
    slot.users++;
    clearTimeout(slot.idle);
    try {
      for (let isRetry = false; ; isRetry = true) {
        slot.starting ??= this.start(slot);
        const session = await abortable(slot.starting, signal);
        try {
          await session.rust?.loaded(signal);
          return await work(session);
        } catch (error) {
          if (isRetry || signal.aborted || !session.connection.ended.aborted || this.slots.get(key) !== slot)
            throw error;
        }
      }
    } finally {
      if (--slot.users === 0) slot.idle = setTimeout(() => this.stop(slot), this.idleSeconds.get() * 1000).unref();
    }
  }

  /** Stops servers and forgets their crashes, so that the next need starts them afresh. */
  reset(projectId?: string, serverId?: string): void {
    for (const [key, slot] of this.slots) {
      if ((projectId ?? slot.projectId) !== slot.projectId || (serverId ?? slot.definition.id) !== slot.definition.id)
        continue;
      this.stop(slot);
      this.slots.delete(key);
      this.states.delete(key);
      this.outdated.emit(slot.projectId);
    }
  }

  stopAll(): void {
    for (const slot of this.slots.values()) this.stop(slot);
    this.slots.clear();
  }

  private followInstalls(slot: Slot): void {
    const installed = slot.definition.installedIn?.(this.services.projects.get(slot.projectId).path);
    if (!installed || installed.stamp === slot.installedStamp) return;
    this.stop(slot);
    slot.installedStamp = installed.stamp;
    slot.definition = { ...slot.definition, settings: installed.settings };
  }

  private stop(slot: Slot): void {
    const { starting, session } = slot;
    if (!starting) return;
    slot.starting = slot.session = undefined;
    session?.connection.end('it was asked to.');
    starting.then(
      (late) => late.connection.end('it was asked to.'),
      () => {},
    );
    this.report(slot, 'stopped');
  }

  private report(slot: Slot, status: LanguageServerState['status'], message?: string): void {
    const { projectId, definition } = slot;
    const key = `${projectId}/${definition.id}`;
    if (this.slots.get(key) === slot)
      this.states.set(key, { projectId, serverId: definition.id, name: definition.name, status, message });
  }

  private async start(slot: Slot): Promise<Session> {
    const { projectId, definition } = slot;
    const { id, name, command, install } = definition;
    const refuse = (status: LanguageServerState['status'], message: string): Unavailable => {
      slot.starting = undefined;
      this.report(slot, status, message);
      return new Unavailable(status === 'unapproved' ? 'PERMISSION_DENIED' : 'TOOL_FAILED', message);
    };
    const { Session } = await import('./session.ts');
    const source = this.sourceOf(slot);
    const launch = this.catalogue.launchOf(definition, source.root);
    if (!launch)
      throw refuse(
        'missing',
        `${command} was not found${install ? ` on PATH. Install it with: ${install}` : '. Check its command in Settings.'}`,
      );
    if (!(await this.approvals.allows(projectId, id, launch))) {
      throw refuse(
        'unapproved',
        `${name} can run this project's code, so it starts only once you allow it in Settings, under Languages.`,
      );
    }
    slot.crashes = slot.crashes.filter(({ at }) => Date.now() - at < CRASH_WINDOW_MS);
    if (slot.crashes.length >= MAX_CRASHES)
      throw refuse(
        'failed',
        `${slot.crashes.at(-1)?.cause} It keeps crashing; restart it in Settings, under Languages.`,
      );

    this.report(slot, 'starting');
    const session = new Session(this.core, definition, launch, source);
    try {
      await session.start();
    } catch (error) {
      session.connection.end('it did not start.');
      slot.crashes.push({ at: Date.now(), cause: messageOf(error) });
      throw refuse('failed', `${name} did not start. ${messageOf(error)}`);
    }
    slot.session = session;
    this.report(slot, 'running');
    this.tend(slot, session);
    return session;
  }

  /** Keeps a session informed of the disk, and notices its end. */
  private tend(slot: Slot, session: Session): void {
    const { projectId } = slot;
    const stopWatching = this.services.watcher.watch(projectId, ({ changes, rescan }) => {
      if (rescan) session.documents.markStale();
      session.announce(changes);
    });
    session.outdated.on(() => this.outdated.emit(projectId));
    const { ended } = session.connection;
    ended.addEventListener('abort', () => {
      stopWatching();
      if (slot.session !== session) return;
      slot.starting = slot.session = undefined;
      slot.crashes.push({ at: Date.now(), cause: messageOf(ended.reason) });
      this.core.log.warn({ server: slot.definition.id, cause: messageOf(ended.reason) }, 'a language server crashed');
      this.report(slot, 'stopped');
      this.outdated.emit(projectId);
    });
  }

  private sourceOf({ projectId, definition }: Slot): TextSource {
    const { projects, editor } = this.services;
    return {
      root: projects.get(projectId).path,
      languages: definition.languages,
      // Saved text keeps its line endings: were it to differ from the disk's, opening a file would count as an edit.
      read: async (path) =>
        editor.draftPaths(projectId).includes(path)
          ? editor.currentText(projectId, path)
          : (await editor.read(projectId, path)).text,
      unsavedPaths: () =>
        editor.draftPaths(projectId).filter((path) => this.catalogue.forPath(path)?.id === definition.id),
      isInEditor: (path) => this.isInEditor(projectId, path),
    };
  }
}
