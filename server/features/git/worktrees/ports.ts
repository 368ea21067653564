import { createServer } from 'node:net';

/** Clear of the usual dev servers' ports, and below those that the system hands out. */
const FIRST_PORT = 4400;

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', ({ code }: NodeJS.ErrnoException) => resolve(code !== 'EADDRINUSE'));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}

export async function choosePort(taken: readonly number[]): Promise<number> {
  let port = FIRST_PORT;
  while (taken.includes(port) || !(await isFree(port))) port++;
  return port;
}
