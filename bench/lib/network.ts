import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import { ScriptedModel } from '../../server/features/model/testing/scripted-model.ts';
import { defer } from './scratch.ts';

export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close());
  return (server.address() as AddressInfo).port;
}

/** A model server on loopback that says what it is told to. */
export async function startModel(): Promise<ScriptedModel> {
  const model = await ScriptedModel.start();
  defer(() => model.close());
  return model;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  return port;
}

/** A relay in front of `url` that counts the bytes sent to the browser, WebSockets and workers included. */
export async function countingRelay(url: string): Promise<{ url: string; bytes(): number }> {
  const target = new URL(url);
  const upstreamPort = Number(target.port);
  let bytes = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: upstreamPort, host: '127.0.0.1', noDelay: true });
    upstream.on('data', (chunk) => {
      bytes += chunk.length;
    });
    client.on('error', () => upstream.destroy());
    upstream.on('error', () => client.destroy());
    client.pipe(upstream).pipe(client);
  });
  target.port = String(await listenOnLoopback(server));
  return { url: target.href, bytes: () => bytes };
}
