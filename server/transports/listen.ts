import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

/** Clear of the ports that dev servers favour, and below those that systems hand out for outgoing connections. */
const OWN_PORTS = [20_000, 27_000] as const;
const MAX_TRIES = 50;

/** Whether the port was free. */
async function tryPort(server: Server, host: string, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, host), 'listening');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}

interface ListenOptions {
  host: string;
  port: number | undefined;
  home: string;
  notify(message: string): void;
}

/** Listens on the port asked for, or else on the data folder's own, which keeps browsers signed in from run to run. */
export async function listen(server: Server, { host, port, home, notify }: ListenOptions): Promise<number> {
  if (port !== undefined) {
    if (await tryPort(server, host, port)) return (server.address() as AddressInfo).port;
    throw new Error(`Port ${port} is in use. Choose another with --port, or leave that out.`);
  }
  const file = join(home, 'port');
  const usual = existsSync(file) ? Number(readFileSync(file, 'utf8')) : 0;
  if (usual && (await tryPort(server, host, usual))) return usual;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const other = randomInt(...OWN_PORTS);
    if (!(await tryPort(server, host, other))) continue;
    if (usual) notify(`Port ${usual} is in use, so Berth is on port ${other} this time.`);
    else writeFileSync(file, String(other));
    return other;
  }
  throw new Error('No free port was found. Choose one with --port.');
}
