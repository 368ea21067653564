import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { defer } from '../../server/testing/index.ts';

export interface Tunnel {
  origin: string;
  /** Resets every connection, and refuses new ones. */
  cut(): void;
  /** Keeps connections open and passes nothing, as a dead link does. */
  freeze(): void;
  restore(): void;
}

/** A loopback relay on another port, standing in for `ssh -L`. */
export async function openTunnel(url: string): Promise<Tunnel> {
  const sockets = new Set<Socket>();
  let isUp = true;
  const server = createServer({ noDelay: true }, (client) => {
    if (!isUp) return void client.destroy();
    const upstream = connect({ port: Number(new URL(url).port), host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      sockets.add(from);
      from
        .on('error', () => to.destroy())
        .on('close', () => sockets.delete(from))
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = (): void => {
    isUp = false;
    for (const socket of sockets) socket.destroy();
  };
  defer(() => {
    cut();
    server.close();
  });
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    freeze: () => {
      isUp = false;
      for (const socket of sockets) socket.unpipe().pause();
    },
    restore: () => {
      isUp = true;
    },
  };
}
