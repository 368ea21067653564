import { join } from 'node:path';
import { Collection, type Core, Emitter, newId } from '../../core/index.ts';
import { type Caller, isDelegate } from '../../protocol/caller.ts';
import type { OsProcess, ProcessInfo } from '../../protocol/processes/process.ts';
import { isAlive } from '../../protocol/processes/process-status.ts';
import { ToolError } from '../../protocol/result.ts';
import { answersAt } from './addresses.ts';
import { Job } from './job.ts';
import { OutputLog } from './output-log.ts';
import { type PortSource, Ports, type PortWatch } from './ports.ts';

export interface ProcessRequest extends Pick<ProcessInfo, 'projectId' | 'name' | 'command'> {
  kind: 'run' | 'command';
  cwd: string;
  /** Added to the caller's environment. */
  env: Record<string, string>;
  caller: Caller;
  /** A line for the top of the log. */
  note?: string | undefined;
}

type Variables = Record<string, string>;
type EnvironmentSource = (projectId: string) => Variables | Promise<Variables>;

interface Entry {
  log: OutputLog;
  callerId?: string;
  job?: Job;
  /** Settles once the process's record shows how it ended. */
  settled?: Promise<void>;
}

const MAX_RUNNING = 64;
const MAX_FINISHED_COMMANDS = 20;
const SAVED_LOG_CHARACTERS = 100_000;
const LAST_LINES = 15;

/** The processes that run for projects, their logs and the ports on which they listen. */
export class Processes {
  readonly all = new Collection<ProcessInfo>({ scopeOf: (info) => info.projectId });
  /** Fires with a process that started, got or lost its address, or ended. */
  readonly changed = new Emitter<ProcessInfo>();
  readonly ports: Ports;
  /** Fires with the project whose ports changed. */
  readonly portsChanged: Emitter<string>;
  /** Each project's commands, in the order of their end. */
  private readonly finished = new Map<string, string[]>();
  private readonly entries = new Map<string, Entry>();
  private readonly terminals = new Map<string, PortSource>();
  private readonly environmentSources: EnvironmentSource[] = [];

  constructor(private readonly core: Core) {
    this.ports = new Ports(core);
    this.portsChanged = this.ports.changed;
    this.portsChanged.on((projectId) => this.showPorts(projectId));
  }

  async load(): Promise<void> {
    for (const row of await this.core.db.process.findMany({ select: { info: true } })) {
      const info: ProcessInfo = JSON.parse(row.info);
      this.all.set(info.processId, isAlive(info) ? { ...info, status: 'stopped', url: undefined } : info);
    }
  }

  /** Whether one of the project's own servers listens at this origin now. */
  isOwnOrigin(projectId: string, origin: string): boolean {
    return this.ports.all.values(projectId).some((port) => port.isOwn && answersAt(port, origin));
  }

  /** The folder that the run which answers at an origin serves, as an absolute path. */
  folderServedAt(projectId: string, origin: string): string | undefined {
    const port = this.ports.all.values(projectId).find((each) => answersAt(each, origin));
    const { folder, command = '' } = this.all.get(port?.processId ?? '') ?? {};
    return folder && join(folder, /^berth static ([\w./]\S*)/.exec(command)?.[1] ?? '');
  }

  /** One origin for each port of the project's own servers. */
  originsOf(projectId: string): string[] {
    return this.ports.all.values(projectId).flatMap(({ isOwn, url }) => (isOwn ? new URL(url).origin : []));
  }

  refreshPorts(): Promise<void> {
    return this.ports.refresh();
  }

  /** Adds variables to all that runs in a project: dev servers, commands and terminals. */
  addEnvironment(source: EnvironmentSource): void {
    this.environmentSources.push(source);
  }

  async environmentOf(projectId: string): Promise<Variables> {
    return Object.assign({}, ...(await Promise.all(this.environmentSources.map((source) => source(projectId)))));
  }

  /** Lists the servers that are started by hand in a terminal, under the terminal's id. */
  watchTerminal(source: PortSource): PortWatch {
    const watch = this.ports.watch(source);
    this.terminals.set(source.processId, source);
    const dispose = (): void => {
      watch.dispose();
      if (this.terminals.get(source.processId) === source) this.terminals.delete(source.processId);
    };
    return { ...watch, dispose };
  }

  list(projectId: string): ProcessInfo[] {
    return this.all.values(projectId);
  }

  get(processId: string): ProcessInfo {
    const info = this.all.get(processId);
    if (!info)
      throw new ToolError('NOT_FOUND', `There is no process ${processId}. process_list shows those there are.`);
    return info;
  }

  /** The last run of a run configuration. */
  runNamed(projectId: string, name: string): ProcessInfo | undefined {
    return this.list(projectId).find((info) => info.kind === 'run' && info.name === name);
  }

  /** Whether it is something that the user typed, which is as private as their terminals. */
  isPrivate(processId: string): boolean {
    const { kind, startedBy } = this.get(processId);
    return kind === 'command' && startedBy === undefined;
  }

  wasStartedBy(processId: string, caller: Caller): boolean {
    return this.entries.get(processId)?.callerId === caller.id;
  }

  /** A run keeps its id from start to start, and is not started twice. */
  start({ projectId, kind, name, command, cwd, env, caller, note }: ProcessRequest): ProcessInfo {
    const previous = kind === 'run' ? this.runNamed(projectId, name) : undefined;
    if (previous && isAlive(previous)) return previous;
    if (this.all.values().filter(isAlive).length >= MAX_RUNNING) {
      throw new ToolError('LIMIT_EXCEEDED', `${MAX_RUNNING} processes are running already. Stop some first.`);
    }
    const processId = previous?.processId ?? newId('process');
    const log = new OutputLog(this.entries.get(processId)?.log.end);
    const { children } = this.core;
    const options = { command, cwd, env: { ...children.environment(caller), ...env }, isServer: kind === 'run' };
    const withheld = kind === 'run' ? Object.keys(children.environment()).filter((each) => !(each in options.env)) : [];
    const notes = [note, withheld.length > 0 && `An agent started this, so it runs without ${withheld.join(', ')}.`];
    for (const each of notes) if (each) log.append(`\x1b[90m${each}\x1b[0m\n`);
    const job = new Job(children, options, log);
    const startedBy = isDelegate(caller) ? caller.name : undefined;
    const entry: Entry = { log, job, callerId: caller.id };
    this.entries.set(processId, entry);
    this.publish({
      processId,
      projectId,
      kind,
      name,
      command,
      folder: cwd,
      status: 'running',
      startedAt: Date.now(),
      startedBy,
    });
    entry.settled = this.follow(processId, job, log);
    return this.get(processId);
  }

  async stop(processId: string): Promise<void> {
    const info = this.get(processId);
    if (info.kind === 'terminal') return this.stopListeners(processId);
    const { job, settled } = this.entries.get(processId) ?? {};
    if (isAlive(info)) this.publish({ ...info, status: 'stopping' });
    await Promise.all([job?.end(), settled]);
  }

  async stopAll(projectId?: string): Promise<void> {
    const started = this.all.values(projectId).filter((info) => info.kind !== 'terminal' && isAlive(info));
    await Promise.all(started.map(({ processId }) => this.stop(processId)));
  }

  /** Stops a process, and forgets it and its log. */
  async remove(processId: string): Promise<void> {
    if (this.all.get(processId)) await this.stop(processId);
    this.forget(processId);
    await this.core.db.process.deleteMany({ where: { processId } });
  }

  async logOf(processId: string): Promise<OutputLog> {
    if (this.get(processId).kind === 'terminal') {
      throw new ToolError('VALIDATION_ERROR', `This server runs in a terminal. Use terminal_read on ${processId}.`);
    }
    const known = this.entries.get(processId)?.log;
    if (known) return known;
    const log = new OutputLog();
    log.append((await this.core.db.process.findUnique({ where: { processId } }))?.log ?? '');
    return log;
  }

  /** The living processes of a process's or terminal's tree. */
  async treeOf(processId: string): Promise<OsProcess[]> {
    const pid = this.terminals.get(processId)?.pid ?? this.entries.get(processId)?.job?.pid;
    if (pid === undefined || !isAlive(this.get(processId))) return [];
    return (await this.core.children.membersOf([pid])).get(pid) ?? [];
  }

  private async follow(processId: string, job: Job, log: OutputLog): Promise<void> {
    const { projectId } = this.get(processId);
    const watch = job.pid === undefined ? undefined : this.ports.watch({ processId, projectId, pid: job.pid });
    log.appended.on((text) => watch?.noteOutput(text));
    await this.save(this.get(processId), log);
    const { exitCode, leftSome } = await job.exited;
    if (leftSome) this.publish({ ...this.get(processId), exitCode });
    await job.finished;
    watch?.dispose();
    const info = this.get(processId);
    if (info.status === 'stopping') this.publish({ ...info, status: 'stopped' });
    else if (exitCode === 0) this.publish({ ...info, status: 'exited', exitCode });
    else this.publish({ ...info, status: 'crashed', exitCode, lastLines: log.tail(LAST_LINES) });
    await this.save(this.get(processId), log);
    if (info.kind !== 'command') return;
    const finished = [...(this.finished.get(projectId) ?? []), processId];
    for (const each of finished.slice(0, -MAX_FINISHED_COMMANDS)) this.forget(each);
    this.finished.set(projectId, finished.slice(-MAX_FINISHED_COMMANDS));
  }

  private async save(info: ProcessInfo, log: OutputLog): Promise<void> {
    if (info.kind !== 'run') return;
    const { processId } = info;
    const data = { info: JSON.stringify(info), log: log.since(log.end - SAVED_LOG_CHARACTERS) };
    await this.core.db.process
      .upsert({ where: { processId }, create: { processId, ...data }, update: data })
      .catch((error) => this.core.log.warn({ err: error }, 'a process could not be saved'));
  }

  /** Ends the commands of a terminal that listen, each from its top, and leaves the shell. */
  private async stopListeners(terminalId: string): Promise<void> {
    const shellPid = this.terminals.get(terminalId)?.pid;
    const members = (await this.treeOf(terminalId)).filter(({ pid }) => pid !== shellPid);
    const byPid = new Map(members.map((member) => [member.pid, member]));
    const topOf = (member: OsProcess): OsProcess => {
      const parent = byPid.get(member.parentPid);
      return parent && parent.groupPid === member.groupPid ? topOf(parent) : member;
    };
    await this.core.children.endMembers(
      this.ports
        .of(terminalId)
        .flatMap(({ pid }) => byPid.get(pid) ?? [])
        .map(topOf),
    );
    await this.ports.refresh();
  }

  private showPorts(projectId: string): void {
    for (const processId of this.terminals.keys()) {
      const [port] = this.ports.of(processId);
      if (port?.projectId !== projectId || this.all.get(processId)) continue;
      // Only the program's name: what the user typed may hold a secret.
      const names = { name: port.program, command: port.program };
      this.all.set(processId, {
        processId,
        projectId,
        kind: 'terminal',
        ...names,
        status: 'running',
        startedAt: Date.now(),
      });
    }
    for (const info of this.list(projectId)) {
      const url = this.ports.of(info.processId)[0]?.url;
      if (info.kind === 'terminal' && !url) this.forget(info.processId);
      else if (url !== info.url) this.publish({ ...info, url });
    }
  }

  private publish(info: ProcessInfo): void {
    this.all.set(info.processId, info);
    this.changed.emit(info);
  }

  private forget(processId: string): void {
    this.all.delete(processId);
    this.entries.delete(processId);
  }
}
