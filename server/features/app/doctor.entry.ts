import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../protocol/result.ts';
import { tryChromium } from '../browser/index.ts';

export interface Finding {
  check: string;
  ok: boolean;
  /** What was found; when it is not in order, with the remedy. */
  detail: string;
}

const MIN_FREE_BYTES = 500 * 1024 * 1024;

function checkNode(): string {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    throw new Error(`This is ${process.version}. Install Node 20.19 or newer.`);
  return process.version;
}

async function checkNativeModules(): Promise<string> {
  try {
    new (await import('better-sqlite3')).default(':memory:').close();
    await Promise.all([import('node-pty'), import('@parcel/watcher')]);
    return 'SQLite, terminals and the file watcher load';
  } catch (error) {
    throw new Error(`${messageOf(error).split('\n')[0]} They are built for one version of Node: install Berth again.`);
  }
}

async function checkChromium(): Promise<string> {
  const tried = await tryChromium();
  if ('problem' in tried) throw new Error(tried.problem);
  return tried.version;
}

async function checkGit(): Promise<string> {
  const { stdout } = await promisify(execFile)('git', ['--version']).catch(() => {
    throw new Error('There is no git on PATH. Install it (`sudo apt-get install git`, or `xcode-select --install`).');
  });
  return stdout.trim();
}

function checkDataFolder(home: string): string {
  let nearest = home;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const elsewhere = 'or set BERTH_HOME to another folder.';
  if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is a file. Move it, ${elsewhere}`);
  try {
    accessSync(nearest, constants.W_OK);
  } catch {
    throw new Error(`You may not write to ${nearest}. Make it yours with chown, ${elsewhere}`);
  }
  const { bavail, bsize } = statfsSync(nearest);
  const free = `${Math.floor((bavail * bsize) / 1024 ** 2).toLocaleString('en')} MB free`;
  if (bavail * bsize < MIN_FREE_BYTES)
    throw new Error(`The disk of ${home} has only ${free}. Free some space, ${elsewhere}`);
  return `${home}, ${free}`;
}

/** Checks what Berth needs from the machine. It needs no running server, and changes nothing. */
export function examine(home: string): Promise<Finding[]> {
  const checks = {
    Node: checkNode,
    'Native modules': checkNativeModules,
    Chromium: checkChromium,
    git: checkGit,
    'Data folder': () => checkDataFolder(home),
  };
  return Promise.all(
    Object.entries(checks).map(async ([check, run]) => {
      try {
        return { check, ok: true, detail: await run() };
      } catch (error) {
        return { check, ok: false, detail: messageOf(error) };
      }
    }),
  );
}
