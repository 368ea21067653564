import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as z from 'zod';
import { Collection, type Core, Emitter, newId, type Setting } from '../../core/index.ts';
import { type Caller, isDelegate } from '../../protocol/caller.ts';
import type { TerminalInfo } from '../../protocol/processes/terminal.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Processes } from '../process/index.ts';
import type { Projects } from '../project/index.ts';
import type { Size } from './screen.ts';
import type { Session } from './session.ts';
import { shellFor } from './shells.ts';
import { type TerminalRecord, TerminalStore } from './store.ts';

interface Entry {
  record: TerminalRecord;
  session?: Promise<Session>;
  inspectTimer?: NodeJS.Timeout | undefined;
  saveTimer?: NodeJS.Timeout | undefined;
  unsavedSince?: number;
}

const MAX_TERMINALS = 100;
const INSPECT_MS = process.platform === 'linux' ? 300 : 1500;
/** Scrollback is saved when output pauses this long, and every so often when it never does. */
const SAVE_WHEN_QUIET_MS = 1000;
const SAVE_AT_LATEST_MS = 15_000;

/** Every terminal. Its screen and shell exist only from its first use in this run of the server. */
export class Terminals {
  readonly all = new Collection<TerminalInfo>();
  /** Fires with a terminal whose shell the user has ended, with no error to show. */
  readonly loggedOut = new Emitter<string>();
  private readonly entries = new Map<string, Entry>();
  private readonly typed = new Emitter<Session>();
  private readonly store: TerminalStore;
  private readonly shell: Setting<string>;
  private readonly scrollback: Setting<number>;

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly processes: Processes,
  ) {
    this.store = new TerminalStore(core.db);
    this.shell = core.settings.define('terminal.shell', {
      title: 'Shell',
      description: 'The program that new terminals run. Leave it empty for your login shell.',
      schema: z.string().trim().max(4096),
      default: '',
    });
    this.scrollback = core.settings.define('terminal.scrollback', {
      title: 'Scrollback',
      description: 'Lines that a new terminal keeps above its screen.',
      schema: z.int().min(0).max(50_000),
      default: 5000,
    });
  }

  async load(): Promise<void> {
    for (const record of await this.store.find({ closedAt: null })) this.admit(record);
  }

  get(terminalId: string): TerminalInfo {
    return this.all.get(this.entryOf(terminalId).record.terminalId) as TerminalInfo;
  }

  /** The id of the delegate that opened it. Undefined for one of the user's own. */
  openerOf(terminalId: string): string | undefined {
    return this.entryOf(terminalId).record.delegate?.id;
  }

  async create(
    caller: Caller,
    place: Pick<TerminalRecord, 'projectId' | 'folder' | 'name'>,
    size: Size,
  ): Promise<string> {
    if (this.entries.size >= MAX_TERMINALS) {
      throw new ToolError('LIMIT_EXCEEDED', `${MAX_TERMINALS} terminals are open already. Close some first.`);
    }
    const record = { terminalId: newId('terminal'), ...place, delegate: isDelegate(caller) ? caller : undefined };
    this.admit(record);
    try {
      await this.store.add(record, size);
      await this.startShell(record.terminalId);
    } catch (error) {
      await this.close(record.terminalId);
      throw error;
    }
    return record.terminalId;
  }

  /** Brings back a closed terminal with its scrollback and folder. */
  async reopen(terminalId: string): Promise<void> {
    const [record] = await this.store.find({ terminalId });
    if (!record) throw new ToolError('NOT_FOUND', `The terminal ${terminalId} is no longer kept. Open a new one.`);
    if (!this.entries.has(terminalId)) this.admit(record);
    await this.store.setClosed(terminalId, false);
  }

  /** The terminal's screen, read from storage if need be. No shell is started. */
  sessionOf(terminalId: string): Promise<Session> {
    const entry = this.entryOf(terminalId);
    entry.session ??= this.restore(entry);
    return entry.session;
  }

  /** The session, with a shell in it unless its last one exited. */
  wake(terminalId: string): Promise<Session> {
    return this.get(terminalId).status === 'asleep' ? this.startShell(terminalId) : this.sessionOf(terminalId);
  }

  async startShell(terminalId: string): Promise<Session> {
    const session = await this.sessionOf(terminalId);
    const { projectId, folder, delegate } = this.entryOf(terminalId).record;
    const root = projectId ? this.projects.all.get(projectId)?.path : undefined;
    const extra = projectId && root ? await this.processes.environmentOf(projectId) : {};
    const launch = await shellFor(this.core, delegate, this.shell.get(), extra);
    const entry = this.entryOf(terminalId);
    if (session.isRunning) return session;
    const cwd = [folder, root, homedir()].find((each) => each && existsSync(each)) ?? '/';
    session.start(launch, cwd, (pid) =>
      projectId ? this.processes.watchTerminal({ processId: terminalId, projectId, pid, within: root }) : undefined,
    );
    this.all.update(terminalId, { status: 'running', exitCode: undefined });
    this.noteActivity(entry, session);
    return session;
  }

  /** An empty name gives the title back to the foreground program. */
  async rename(terminalId: string, name: string): Promise<void> {
    const entry = this.entryOf(terminalId);
    entry.record.name = name || null;
    this.all.update(terminalId, { title: name || 'Terminal' });
    await Promise.all([this.store.save(entry.record), this.inspect(entry)]);
  }

  /** Ends all that runs in it. */
  async close(terminalId: string): Promise<void> {
    const entry = this.entries.get(terminalId);
    if (!entry) return;
    this.entries.delete(terminalId);
    this.all.delete(terminalId);
    await Promise.all([this.store.setClosed(terminalId, true), this.putAway(entry)]);
  }

  async shutDown(): Promise<void> {
    const entries = [...this.entries.values()];
    this.entries.clear();
    await Promise.all(entries.map((entry) => this.putAway(entry)));
  }

  private entryOf(terminalId: string): Entry {
    const entry = this.entries.get(terminalId);
    if (!entry)
      throw new ToolError('NOT_FOUND', `There is no terminal ${terminalId}. terminal_list shows those that are open.`);
    return entry;
  }

  private admit(record: TerminalRecord): void {
    const { terminalId, projectId, name, folder, delegate } = record;
    this.entries.set(terminalId, { record });
    const title = name ?? 'Terminal';
    this.all.set(terminalId, {
      terminalId,
      projectId,
      title,
      folder,
      status: 'asleep',
      isBusy: false,
      openedBy: delegate?.name,
    });
  }

  private async restore(entry: Entry): Promise<Session> {
    const { terminalId } = entry.record;
    const [{ Session }, { screen, ...size }] = await Promise.all([
      import('./session.ts'),
      this.store.screenOf(terminalId),
    ]);
    const session = new Session(this.core.children, size, this.scrollback.get(), screen, this.typed);
    await session.screen.settled();
    session.screen.output.on(() => this.noteActivity(entry, session));
    session.exited.on((exitCode) => {
      if (this.entries.get(terminalId) !== entry || session.isRunning) return;
      this.all.update(terminalId, { status: 'exited', exitCode, isBusy: false });
      if (exitCode === 0 && !entry.record.delegate) this.loggedOut.emit(terminalId);
    });
    return session;
  }

  private noteActivity(entry: Entry, session: Session): void {
    if (this.entries.get(entry.record.terminalId) !== entry) return;
    entry.inspectTimer ??= setTimeout(() => {
      entry.inspectTimer = undefined;
      void this.inspect(entry);
    }, INSPECT_MS);
    if (!entry.saveTimer) {
      entry.unsavedSince = performance.now();
      entry.saveTimer = setTimeout(() => void this.save(entry, session), SAVE_WHEN_QUIET_MS);
    } else if (performance.now() + SAVE_WHEN_QUIET_MS - (entry.unsavedSince ?? 0) < SAVE_AT_LATEST_MS) {
      entry.saveTimer.refresh();
    }
  }

  private async inspect({ record, session }: Entry): Promise<void> {
    const state = await (await session)?.inspect();
    if (!state) return;
    record.folder = state.folder ?? record.folder;
    this.all.update(record.terminalId, {
      title: record.name ?? state.program,
      isBusy: state.isBusy,
      folder: record.folder,
    });
  }

  private async save(entry: Entry, { screen }: Session): Promise<void> {
    clearTimeout(entry.saveTimer);
    entry.saveTimer = undefined;
    await Promise.all([this.inspect(entry), screen.settled()]);
    await this.store.save(entry.record, { ...screen.size, screen: screen.history() });
  }

  private async putAway(entry: Entry): Promise<void> {
    clearTimeout(entry.inspectTimer);
    const session = await entry.session?.catch(() => undefined);
    if (!session) return;
    try {
      if (session.isRunning || entry.saveTimer) await this.save(entry, session);
    } finally {
      await session.end();
      session.dispose();
    }
  }
}
