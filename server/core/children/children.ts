import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { type Caller, isDelegate } from '../../protocol/caller.ts';
import { DELEGATE_TOKEN_VARIABLE } from '../../protocol/instance.ts';
import type { Tokens } from '../access/tokens.ts';
import type { Paths } from '../paths.ts';
import type { Dispose } from '../state/emitter.ts';

/** Every process that Berth starts, so that none outlives it. */
export class Children {
  private readonly roots = new Set<number>();

  constructor(
    private readonly paths: Paths,
    private readonly tokens: Tokens,
  ) {}

  /** The environment for a process that runs on behalf of `caller`, or of Berth itself. */
  environment(caller?: Caller): NodeJS.ProcessEnv {
    const env: NodeJS.ProcessEnv = { ...process.env, BERTH_HOME: this.paths.home };
    if (caller && isDelegate(caller)) env[DELEGATE_TOKEN_VARIABLE] = this.tokens.lend(() => caller).token;
    return env;
  }

  /** Starts a process at the head of its own group, and adopts it. */
  spawn(command: string, args: readonly string[], options: SpawnOptions = {}): ChildProcess {
    const child = spawn(command, args, { env: this.environment(), ...options, detached: true });
    if (child.pid !== undefined) child.once('exit', this.adopt(child.pid));
    return child;
  }

  /** Takes charge of a group leader that a library started. Call the result once it has exited. */
  adopt(pid: number): Dispose {
    this.roots.add(pid);
    return () => this.roots.delete(pid);
  }

  /** Ends an adopted process and all that it started. */
  async end(pid: number): Promise<void> {
    if (this.roots.has(pid)) process.kill(-pid, 'SIGKILL');
  }

  async endAll(): Promise<void> {
    await Promise.allSettled([...this.roots].map((pid) => this.end(pid)));
  }
}
