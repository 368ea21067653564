import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { Core } from '../../core/index.ts';
import type { OutputLog } from './output-log.ts';

export interface JobOptions {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Some dev servers stop when their input ends. A command that reads its input must not wait for ever. */
  keepsInputOpen: boolean;
}

/** A process beyond Berth's reach, as under `sudo`, can hold the pipes open for good. */
const DRAIN_MS = 2000;
/** The exit code with which shells report a command that could not be started. */
const NOT_STARTED = 127;

/** One shell command and all that it starts, with its output going to a log. */
export class Job {
  readonly pid: number | undefined;
  /** The exit code, once the whole tree is gone and its output has been read. */
  readonly finished: Promise<number>;
  private ending: Promise<void> | undefined;

  constructor(
    private readonly children: Core['children'],
    { command, cwd, env, keepsInputOpen }: JobOptions,
    log: OutputLog,
  ) {
    const isWindows = process.platform === 'win32';
    const stdio = [keepsInputOpen ? 'pipe' : 'ignore', 'pipe', 'pipe'] as const;
    // One pipe for both streams keeps their order. Without `--norc`, bash reads .bashrc when its input is a socket.
    const [shell, ...flags] = existsSync('/bin/bash') ? (['/bin/bash', '--norc'] as const) : (['/bin/sh'] as const);
    const child = isWindows
      ? children.spawn(command, [], { cwd, env, stdio: [...stdio], shell: true })
      : children.spawn(shell, [...flags, '-c', `exec 2>&1; ${command}`], { cwd, env, stdio: [...stdio] });
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text) => log.append(text));
    this.pid = child.pid;
    this.finished = this.follow(child).catch((error: Error) => {
      log.append(`The command could not be started in ${cwd}: ${error.message}\n`);
      return NOT_STARTED;
    });
  }

  end(): Promise<void> {
    this.ending ??= this.pid === undefined ? Promise.resolve() : this.children.end(this.pid);
    return this.ending;
  }

  private async follow(child: ChildProcess): Promise<number> {
    const closed = new Promise((done) => child.once('close', done));
    child.once('exit', () => void this.end());
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    await this.ending;
    await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
    return code ?? 128 + constants.signals[signal];
  }
}
