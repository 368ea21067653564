import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { dataFolder } from '../home.ts';
import { replaceFile } from '../replace-file.ts';

/** Apart from the ports that local servers take, so that no two hosts ever share an origin and its token. */
const TUNNEL_PORTS = [27_000, 32_000] as const;

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
    await once(server.close(), 'close');
    return true;
  } catch {
    return false;
  }
}

/** Each host keeps its own local ports from run to run, so that the browser stays signed in to it. */
export async function localPortFor(destination: string): Promise<number> {
  const file = join(dataFolder(), 'ssh-ports.json');
  const owners: Record<string, string> = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  for (const [port, owner] of Object.entries(owners))
    if (owner === destination && (await isFree(Number(port)))) return Number(port);
  let port = randomInt(...TUNNEL_PORTS);
  while (port in owners || !(await isFree(port))) port = randomInt(...TUNNEL_PORTS);
  mkdirSync(dataFolder(), { recursive: true, mode: 0o700 });
  replaceFile(file, JSON.stringify({ ...owners, [port]: destination }));
  return port;
}
