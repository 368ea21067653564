import { basename } from 'node:path';
import { type IPty, spawn } from 'node-pty';
import { type Core, Emitter } from '../../core/index.ts';
import { folderOf, type PortWatch } from '../process/index.ts';
import { Screen, type Size } from './screen.ts';
import type { ShellLaunch } from './shells.ts';

/** Past this backlog the program is paused, so memory stays flat and parsing never holds the server for long. */
const MAX_BACKLOG_CHARACTERS = 32 * 1024;
/** How long a busy terminal holds its output back for the echo of a key in another. */
const GIVE_WAY_MS = 30;
/** Leaves whatever mode the last program was in: colours, scroll region, mouse, bracketed paste, hidden cursor. */
const PLAIN_MODES = '\x1b7\x1b[?1047l\x1b[r\x1b8\x1b[0m\x1b[?1l\x1b[?1000l\x1b[?1004l\x1b[?2004l\x1b[?25h';

/** A screen, and the shell that runs on it. */
export class Session {
  readonly screen: Screen;
  /** Fires with the shell's exit code, once all that it started is gone. */
  readonly exited = new Emitter<number>();
  readonly disposed = new Emitter<void>();
  /** The number of the last input from each window. */
  readonly lastInputs = new Map<string, number>();
  private pty: IPty | undefined;
  private shellName = '';
  private isPaused = false;
  private isGivingWay = false;
  private lastOutputAt = 0;
  private gaveWayAt = 0;
  private ended: Promise<void> = Promise.resolve();

  constructor(
    private readonly children: Core['children'],
    size: Size,
    scrollback: number,
    history: string,
    /** Shared by all sessions. It fires with the one that is typed into. */
    private readonly typed: Emitter<Session>,
  ) {
    this.screen = new Screen(size, scrollback);
    if (history) this.screen.write(`${history}\x1b[0m\r\n\x1b[90m── Restored ──\x1b[0m\r\n`);
    this.screen.input.on((data) => this.pty?.write(data));
    this.screen.resized.on(({ columns, rows }) => this.pty?.resize(columns, rows));
    this.screen.output.on(() => this.resumeIfFree());
    this.disposed.on(typed.on((session) => session !== this && this.giveWay()));
  }

  get isRunning(): boolean {
    return this.pty !== undefined;
  }

  start({ file, args, env }: ShellLaunch, cwd: string, watchPorts: (pid: number) => PortWatch | undefined): void {
    const { columns, rows } = this.screen.size;
    const pty = spawn(file, args, { name: 'xterm-256color', cols: columns, rows, cwd, env });
    const release = this.children.adopt(pty.pid, env);
    const watch = watchPorts(pty.pid);
    this.pty = pty;
    this.shellName = basename(file);
    pty.onData((text) => {
      this.lastOutputAt = performance.now();
      this.screen.write(text);
      watch?.noteOutput(text);
      if (this.screen.backlog <= MAX_BACKLOG_CHARACTERS) return;
      this.isPaused = true;
      pty.pause();
    });
    this.ended = new Promise((done) =>
      pty.onExit(async ({ exitCode, signal }) => {
        this.pty = undefined;
        this.screen.write(PLAIN_MODES);
        await this.children.end(pty.pid);
        release();
        watch?.dispose();
        this.exited.emit(signal ? 128 + signal : exitCode);
        done();
      }),
    );
  }

  type(data: string | Buffer): void {
    this.typed.emit(this);
    if (typeof data === 'string') this.screen.type(data);
    else this.pty?.write(data);
  }

  /** What the shell is doing, and where. */
  async inspect(): Promise<{ program: string; isBusy: boolean; folder: string | undefined } | undefined> {
    if (!this.pty) return undefined;
    const program = basename(this.pty.process.split(' ')[0] || this.shellName).replace(/^-/, '');
    return { program, isBusy: program !== this.shellName, folder: await folderOf(this.pty.pid) };
  }

  /** Ends the shell and all that it started. An interactive shell ignores SIGTERM, and saves its history on SIGHUP. */
  async end(): Promise<void> {
    const { pty } = this;
    if (pty) {
      // The tree is read before the shell dies, while its children can still be found through it.
      const ending = this.children.end(pty.pid);
      if (process.platform !== 'win32') pty.kill('SIGHUP');
      await ending;
    }
    await this.ended;
  }

  dispose(): void {
    this.disposed.emit();
    this.screen.dispose();
  }

  /** A flood pauses for at most half the time, however fast the keys come. */
  private giveWay(): void {
    const now = performance.now();
    if (now - this.lastOutputAt > GIVE_WAY_MS || now - this.gaveWayAt < 2 * GIVE_WAY_MS) return;
    this.gaveWayAt = now;
    this.isGivingWay = true;
    this.isPaused = true;
    this.pty?.pause();
    setTimeout(() => {
      this.isGivingWay = false;
      this.resumeIfFree();
    }, GIVE_WAY_MS);
  }

  private resumeIfFree(): void {
    if (!this.isPaused || this.isGivingWay || this.screen.backlog > 0) return;
    this.isPaused = false;
    this.pty?.resume();
  }
}
