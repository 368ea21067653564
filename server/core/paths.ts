import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** macOS allows 103 bytes for a socket's path, Linux 107. */
const MAX_SOCKET_PATH_BYTES = 100;

/** Where Berth's data and its own installed files are. */
export class Paths {
  readonly home: string;

  constructor(
    home: string,
    /** The root of the `berth-ide` package. */
    readonly install: string,
  ) {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    chmodSync(home, 0o700);
    this.home = realpathSync(home);
  }

  /** A folder in the data folder, made on first use. */
  folder(...segments: string[]): string {
    const folder = join(this.home, ...segments);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  /** The built form of `<name>.entry.ts`: a script for a worker or a child process. */
  entry(name: string): string {
    return join(this.install, 'dist', 'server', `${name}.js`);
  }

  get logFile(): string {
    return join(this.folder('logs'), 'berth.log');
  }

  get socket(): string {
    const name = `berth-${createHash('sha256').update(this.home).digest('hex').slice(0, 16)}`;
    if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
    const inHome = join(this.home, 'berth.sock');
    if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
    const folder = join(tmpdir(), name);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(folder);
    if (uid !== process.getuid?.() || mode & 0o077) throw new Error(`${folder} is not yours alone. Remove it.`);
    return join(folder, 'berth.sock');
  }
}
