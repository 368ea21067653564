import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Tree } from './trees.ts';

/** What is to be ended, and then deleted, if the server dies. */
export interface Remains extends Tree {
  folders: string[];
}

/** Keeps the last whole line of its input and, when that input ends, hands it to the command in its arguments. */
const SCRIPT = 'while read -r line; do tree=$line; done; exec "$@" "$tree"';

/** A sleeping `sh` on a pipe. However the server dies the pipe closes, and the shell becomes the reaper. */
export class Watchdog {
  private shell: ChildProcess | undefined;

  constructor(private readonly reaperScript: string) {}

  guard(remains: Remains): void {
    // There the children are in a job object, which the system ends with the server.
    if (process.platform === 'win32') return;
    this.shell ??= this.start();
    this.shell.stdin?.write(`${JSON.stringify(remains)}\n`);
  }

  dismiss(): void {
    this.shell?.kill('SIGKILL');
  }

  private start(): ChildProcess {
    const shell = spawn('/bin/sh', ['-c', SCRIPT, 'berth-watchdog', process.execPath, this.reaperScript], {
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const forget = (): void => {
      if (this.shell === shell) this.shell = undefined;
    };
    shell.once('exit', forget).once('error', forget).unref();
    (shell.stdin as Socket).on('error', forget).unref();
    return shell;
  }
}
