import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { endianness } from 'node:os';

export interface ListeningSocket {
  /** Tells this socket from a later one on the same port. */
  id: string;
  address: string;
  port: number;
}

const IS_LINUX = process.platform === 'linux';
const LISTENING_ROW = /^ *\d+: ([0-9A-F]+):([0-9A-F]{4}) \S+ 0A(?: +\S+){5} +(\d+)/gm;

/** The kernel prints an address as 32-bit words in the machine's byte order. */
function addressOf(hex: string): string {
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  if (bytes.length === 4) return bytes.join('.');
  const digits = bytes.toString('hex');
  if (digits.startsWith('00000000000000000000ffff')) return bytes.subarray(12).join('.');
  return new URL(`http://[${digits.replace(/(.{4})(?!$)/g, '$1:')}]`).hostname.slice(1, -1);
}

/** The listening sockets in the text of `/proc/net/tcp` or `tcp6`. */
export function parseProcNet(table: string): ListeningSocket[] {
  return [...table.matchAll(LISTENING_ROW)].map(([, address = '', port = '', inode]) => ({
    id: `socket:[${inode}]`,
    address: addressOf(address),
    port: Number.parseInt(port, 16),
  }));
}

/** The sockets in the output of `lsof -F ptn`. Each id starts with its holder's pid. */
export function parseLsof(output: string): ListeningSocket[] {
  const sockets: ListeningSocket[] = [];
  const fields: Record<string, string> = {};
  for (const line of output.split('\n')) {
    fields[line.charAt(0)] = line.slice(1);
    const [, host, port] = /^n\[?(.*?)\]?:(\d+)$/.exec(line) ?? [];
    if (!host) continue;
    const anyAddress = fields.t === 'IPv6' ? '::' : '0.0.0.0';
    sockets.push({
      id: `${fields.p} ${fields.t} ${line}`,
      address: host === '*' ? anyAddress : host,
      port: Number(port),
    });
  }
  return sockets;
}

/** lsof exits with 1 when it finds nothing, so only its output counts. */
function lsof(...args: string[]): Promise<string> {
  return new Promise((done) => execFile('lsof', ['-nP', ...args], (_, stdout) => done(stdout)));
}

/** Every listening TCP socket on the machine. */
export async function listeningSockets(): Promise<ListeningSocket[]> {
  if (!IS_LINUX) return parseLsof(await lsof('-iTCP', '-sTCP:LISTEN', '-Fptn'));
  // A kernel without IPv6 has no tcp6.
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'latin1').catch(() => '')),
  );
  return tables.flatMap(parseProcNet);
}

/** Those of `sockets` that a process holds. */
export async function heldBy(pid: number, sockets: readonly ListeningSocket[]): Promise<ListeningSocket[]> {
  if (!IS_LINUX) return sockets.filter(({ id }) => id.startsWith(`${pid} `));
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const held = new Set(await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => ''))));
  return sockets.filter(({ id }) => held.has(id));
}

/** The working folder of a process, unless it is gone. */
export async function folderOf(pid: number): Promise<string | undefined> {
  if (IS_LINUX) return readlink(`/proc/${pid}/cwd`).catch(() => undefined);
  return /^n(.+)$/m.exec(await lsof('-a', '-p', String(pid), '-d', 'cwd', '-Fn'))?.[1];
}
