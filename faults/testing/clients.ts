import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocket } from 'ws';
import { defer, type TestBerth } from '../../server/testing/index.ts';

async function openSocket(
  berth: TestBerth,
  path: string,
  onMessage: (data: Buffer, isBinary: boolean, socket: WebSocket) => void,
): Promise<WebSocket> {
  const socket = new WebSocket(berth.instance.url.replace('http', 'ws') + path, {
    headers: { authorization: `Bearer ${berth.instance.token}` },
  });
  socket.on('message', (data: Buffer, isBinary) => onMessage(data, isBinary, socket)).on('error', () => {});
  defer(() => socket.terminate());
  await once(socket, 'open');
  return socket;
}

type Listener = Parameters<typeof openSocket>[2];

/** The owner's tRPC WebSocket, with no client library in between. */
export function openCalls(berth: TestBerth, onMessage: Listener = () => {}): Promise<WebSocket> {
  return openSocket(berth, '/api/trpc', onMessage);
}

export function openStream(
  berth: TestBerth,
  { ticket }: { ticket: string },
  onMessage: Listener = () => {},
): Promise<WebSocket> {
  return openSocket(berth, `/api/stream/${ticket}`, onMessage);
}

export function follow(socket: WebSocket, topic: string, scope?: string): void {
  const params = { path: 'topic_follow', input: { topic, scope } };
  socket.send(JSON.stringify({ id: `${topic} ${scope}`, method: 'subscription', params }));
}

/** A web server on loopback, closed when the test file ends. Resolves to its origin. */
export async function startSite(answer: string | RequestListener): Promise<string> {
  const site = createServer((request, response) =>
    typeof answer === 'string'
      ? response.setHeader('content-type', 'text/html; charset=utf-8').end(answer)
      : answer(request, response),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  defer(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
}
