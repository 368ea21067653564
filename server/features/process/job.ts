import type { ChildProcess, StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { type Core, within } from '../../core/index.ts';
import type { OutputLog } from './output-log.ts';

export interface JobOptions {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /**
   * A server's input stays open, since some stop when it ends, and its tree ends with it. Any other command reads no
   * input, and may leave processes in the background.
   */
  isServer: boolean;
}

export interface JobExit {
  exitCode: number;
  /** Whether processes that it started are still running. */
  leftSome: boolean;
}

/**
 * Node's pipes are sockets, on which opening /dev/stderr fails, so output goes through a real pipe and `cat`. One
 * pipe for both streams keeps their order. Without `--norc`, bash reads .bashrc when its input is a socket.
 */
const RELAY = `exec > >(trap '' TERM; /bin/cat <&0 &) 2>&1; exec /bin/bash --norc -c "$0" bash`;
const PROMPT_DRAIN_MS = 100;
/** A process beyond Berth's reach, as under `sudo`, can hold the pipes open for good. */
const LONGEST_DRAIN_MS = 2000;
/** The exit code with which shells report a command that could not be started. */
const NOT_STARTED = 127;

/** One shell command and all that it starts, with its output going to a log. */
export class Job {
  readonly pid: number | undefined;
  /** Settles when the command has exited and its output has been read. */
  readonly exited: Promise<JobExit>;
  /** Settles when the whole tree is gone. */
  readonly finished: Promise<void>;
  private ending: Promise<void> | undefined;
  private emptied: Promise<void> | undefined;

  constructor(
    private readonly children: Core['children'],
    { command, cwd, env, isServer }: JobOptions,
    log: OutputLog,
  ) {
    const stdio: StdioOptions = [isServer ? 'pipe' : 'ignore', 'pipe', 'pipe'];
    const child = existsSync('/bin/bash')
      ? children.spawn('/bin/bash', ['--norc', '-c', RELAY, command], { cwd, env, stdio })
      : children.spawn(command, [], { cwd, env, stdio, shell: true });
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text) => log.append(text));
    this.pid = child.pid;
    this.exited = this.follow(child, isServer).catch((error: Error) => {
      log.append(`The command could not be started in ${cwd}: ${error.message}\n`);
      return { exitCode: NOT_STARTED, leftSome: false };
    });
    this.finished = this.exited.then(async () => {
      await (this.ending ?? this.emptied);
      for (const stream of child.stdio) stream?.destroy();
    });
  }

  end(): Promise<void> {
    this.ending ??= this.pid === undefined ? Promise.resolve() : this.children.end(this.pid);
    return this.ending;
  }

  private async follow(child: ChildProcess, isServer: boolean): Promise<JobExit> {
    const { pid = 0 } = child;
    const closed = new Promise((done) => child.once('close', done));
    child.once('exit', () => {
      if (isServer) void this.end();
      else this.emptied = this.children.outlive(pid);
    });
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    const exitCode = code ?? 128 + constants.signals[signal];
    await (this.ending ?? within(PROMPT_DRAIN_MS, closed));
    const members = (await this.children.membersOf([pid])).get(pid) ?? [];
    const leftSome = members.some(({ name }) => name !== 'cat');
    if (!leftSome) await within(LONGEST_DRAIN_MS, closed);
    return { exitCode, leftSome };
  }
}
