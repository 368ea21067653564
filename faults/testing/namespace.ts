import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { defer, scratchFolder } from '../../server/testing/index.ts';

export interface SmallDisk {
  /** Its path in the namespace. */
  path: string;
  /** The same folder, as a test reaches it. */
  outside: string;
  fill(): void;
  free(): void;
}

/** A user and mount namespace of a test's own. Mounts and limits in it leave the machine's alone. */
export class Namespace {
  private constructor(private readonly pid: number) {}

  static async create(): Promise<Namespace> {
    const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', 'echo; exec cat']);
    defer(() => holder.kill());
    const [first] = await Promise.race([once(holder.stdout, 'data'), once(holder.stderr, 'data')]);
    if (String(first).trim()) throw new Error(`This test needs user namespaces. ${first}`);
    return new Namespace(holder.pid as number);
  }

  /** Runs a server in it. */
  get node(): [string, ...string[]] {
    return ['nsenter', ...this.flags, process.execPath];
  }

  limitWatches(count: number): void {
    this.run('sh', '-c', `echo ${count} > /proc/sys/user/max_inotify_watches`);
  }

  mountDisk(mebibytes: number): SmallDisk {
    // So long a name that a server puts its socket elsewhere, where a test can reach it.
    const path = join(scratchFolder(), 'disk'.repeat(25));
    this.run('mkdir', path);
    this.run('mount', '-t', 'tmpfs', '-o', `size=${mebibytes}m`, 'tmpfs', path);
    const outside = `/proc/${this.pid}/root${path}`;
    const filler = join(outside, 'filler');
    const fill = (): void => {
      const file = openSync(filler, 'a');
      try {
        for (;;) writeSync(file, Buffer.alloc(1 << 20));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      } finally {
        closeSync(file);
      }
    };
    return { path, outside, fill, free: () => rmSync(filler) };
  }

  run(...command: string[]): void {
    execFileSync('nsenter', [...this.flags, ...command]);
  }

  private get flags(): string[] {
    return [`--target=${this.pid}`, '--user', '--mount', '--preserve-credentials'];
  }
}
