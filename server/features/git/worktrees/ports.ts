import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

/**
 * Above the usual dev servers' ports and those that browsers refuse. Below those of Berth's own servers and tunnels:
 * a page served on one of those could read the token that a browser keeps for it.
 */
const FIRST_PORT = 10_100;
const LAST_PORT = 19_999;

function isFreeOn(port: number, host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', ({ code }: NodeJS.ErrnoException) => resolve(code !== 'EADDRINUSE'));
    server.listen(port, host, () => server.close(() => resolve(true)));
  });
}

export async function isFree(port: number): Promise<boolean> {
  return (await isFreeOn(port, '127.0.0.1')) && isFreeOn(port, '::1');
}

/** A port is free until its server starts, so any fixed order would give another Berth on this machine the same one. */
export async function choosePort(taken: readonly number[]): Promise<number> {
  for (;;) {
    const port = randomInt(FIRST_PORT, LAST_PORT + 1);
    if (!taken.includes(port) && (await isFree(port))) return port;
  }
}
