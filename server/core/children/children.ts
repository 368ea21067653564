import { type ChildProcess, execFile, type SpawnOptions, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type Caller, type Delegate, isDelegate } from '../../protocol/caller.ts';
import { DELEGATE_TOKEN_VARIABLE, SSH_AGENT_LINK } from '../../protocol/instance.ts';
import type { OsProcess } from '../../protocol/processes/process.ts';
import type { Tokens } from '../access/tokens.ts';
import { newId } from '../ids.ts';
import type { Paths } from '../paths.ts';
import type { Dispose } from '../state/emitter.ts';
import { userEnvironment, withoutKeys } from './environment.ts';
import { isAnyBusy, MARK_VARIABLE, readProcessTable, startOf } from './process-table.ts';
import { endTree, membersOf, type Tree } from './trees.ts';
import { type Remains, Watchdog } from './watchdog.ts';

const IS_WINDOWS = process.platform === 'win32';
const FIRST_LOOK_MS = 10;
const SLOWEST_LOOK_MS = 1000;

/** Every process that Berth starts, so that none outlives it. */
export class Children {
  /** A built-in agent as it is now. The feature that runs agents sets this. */
  agentOf: (agentId: string) => Delegate | undefined = () => undefined;
  private readonly trees = new Map<number, Tree>();
  private readonly folders = new Set<string>();
  private readonly loans = new Map<string, { token: string; withdraw: Dispose }>();
  /** Every mark of this run of the server starts so. */
  private readonly runMark = `${newId('run')}.`;
  private readonly watchdog: Watchdog;
  private readonly inherited = { ...process.env };
  private base: NodeJS.ProcessEnv | undefined;
  private marksIssued = 0;

  constructor(
    private readonly paths: Paths,
    private readonly tokens: Tokens,
  ) {
    this.watchdog = new Watchdog(paths.entry('reaper'));
  }

  /** The environment for a process that runs on behalf of `caller`, or of Berth itself. */
  environment(caller?: Caller): NodeJS.ProcessEnv {
    this.base ??= userEnvironment(this.inherited, this.paths);
    const env: NodeJS.ProcessEnv = { ...this.base, [MARK_VARIABLE]: this.newMark() };
    // `berth ssh` points this link at each new connection's agent, so that old shells keep a working one.
    const agentLink = join(this.paths.home, SSH_AGENT_LINK);
    if (existsSync(agentLink)) env.SSH_AUTH_SOCK = agentLink;
    if (!caller || !isDelegate(caller)) return env;
    return { ...withoutKeys(env), [DELEGATE_TOKEN_VARIABLE]: this.tokenFor(caller) };
  }

  /** Ends the authority of the processes that a delegate started. */
  withdrawToken(delegateId: string): void {
    this.loans.get(delegateId)?.withdraw();
    this.loans.delete(delegateId);
  }

  /** Starts a process at the head of its own session, and adopts it. */
  spawn(command: string, args: readonly string[], options: SpawnOptions = {}): ChildProcess {
    const env = { ...(options.env ?? this.environment()), [MARK_VARIABLE]: this.newMark() };
    const child = spawn(command, args, { windowsHide: true, ...options, env, detached: !IS_WINDOWS });
    if (child.pid === undefined) return child;
    const release = this.adopt(child.pid, env);
    // The caller's own listeners come first, and can still end what the process left behind.
    return child.once('exit', () => queueMicrotask(release));
  }

  /**
   * Takes charge of a session leader that a library started, with `env` if that came from `environment()` for this
   * process alone. Call the result once it has exited.
   */
  adopt(pid: number, env?: NodeJS.ProcessEnv): Dispose {
    const started = startOf(pid);
    const tree = {
      roots: [{ pid, started }],
      mark: env?.[MARK_VARIABLE],
      since: process.platform === 'linux' ? started : 0,
    };
    this.trees.set(pid, tree);
    this.watchdog.guard(this.everything());
    return () => this.release(pid, tree);
  }

  /** Called as an adopted process exits, this keeps its tree in charge, and resolves when the last member is gone. */
  async outlive(pid: number): Promise<void> {
    const tree = { roots: [], ...this.trees.get(pid) };
    this.trees.set(pid, tree);
    for (let pause = FIRST_LOOK_MS; (await this.membersOf([pid])).get(pid)?.length; pause *= 2) {
      await delay(Math.min(pause, SLOWEST_LOOK_MS));
    }
    this.release(pid, tree);
  }

  /** The living processes of each of these adopted processes' trees. */
  async membersOf(pids: readonly number[]): Promise<Map<number, OsProcess[]>> {
    const table = await readProcessTable();
    return new Map(pids.map((pid) => [pid, membersOf(this.trees.get(pid) ?? { roots: [] }, table)]));
  }

  /** Whether an adopted process, or any that it started, is computing. */
  async isBusy(pid: number | undefined): Promise<boolean> {
    const members = pid === undefined ? [] : (await this.membersOf([pid])).get(pid);
    return isAnyBusy(members?.map((member) => member.pid) ?? []);
  }

  /** Ends an adopted process and all that it started: by SIGTERM, and by SIGKILL after the grace period. */
  async end(pid: number, graceMs?: number): Promise<void> {
    const tree = this.trees.get(pid);
    if (!tree) return;
    if (IS_WINDOWS) await new Promise((done) => execFile('taskkill', ['/pid', String(pid), '/T', '/F'], done));
    else await endTree(tree, graceMs);
  }

  /** Ends some processes that `membersOf` gave, with their descendants. */
  endMembers(members: readonly OsProcess[]): Promise<void> {
    return endTree({ roots: members });
  }

  /** Has a folder deleted if the server dies, once the processes that may write to it have ended. */
  deleteOnDeath(folder: string): void {
    if (this.folders.has(folder)) return;
    this.folders.add(folder);
    this.watchdog.guard(this.everything());
  }

  async endAll(): Promise<void> {
    if (IS_WINDOWS) await Promise.all([...this.trees.keys()].map((pid) => this.end(pid)));
    else if (this.marksIssued > 0 || this.trees.size > 0) await endTree(this.everything());
    this.trees.clear();
    this.watchdog.dismiss();
  }

  private release(pid: number, tree: Tree): void {
    if (this.trees.get(pid) === tree && this.trees.delete(pid)) this.watchdog.guard(this.everything());
  }

  private everything(): Remains {
    const roots = [...this.trees.values()].flatMap((tree) => tree.roots);
    return { roots, mark: this.runMark, folders: [...this.folders] };
  }

  /** The closing dot keeps one mark from being the start of another. */
  private newMark(): string {
    return `${this.runMark}${++this.marksIssued}.`;
  }

  private tokenFor({ kind, id }: Delegate): string {
    const loan =
      this.loans.get(id) ??
      this.tokens.lend(() => (kind === 'mcp' ? this.tokens.callerOfClient(id) : this.agentOf(id)));
    this.loans.set(id, loan);
    return loan.token;
  }
}
