import { connect, createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '../../lib/index.ts';

function pass(from: Socket, to: Socket, delayMs: number, bytesPerMs: number): void {
  const queue: { chunk: Buffer; at: number }[] = [];
  let freeAt = 0;
  const deliver = (): void => {
    while (queue[0] && queue[0].at <= performance.now()) to.write(queue.shift()?.chunk ?? '');
    if (queue[0]) setTimeout(deliver, queue[0].at - performance.now());
  };
  from.on('error', () => {}).on('close', () => to.destroy());
  from.on('data', (chunk: Buffer) => {
    freeAt = Math.max(freeAt, performance.now()) + chunk.length / bytesPerMs;
    if (queue.push({ chunk, at: freeAt + delayMs }) === 1) deliver();
  });
}

/** A relay that delays each way and limits the rate. Its buffer has no end, so a sender that overruns it builds up lag. */
export async function slowLink(url: string, delayMs: number, megabits: number): Promise<string> {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: Number(new URL(url).port), host: '127.0.0.1', noDelay: true });
    pass(client, upstream, delayMs, megabits * 125);
    pass(upstream, client, delayMs, megabits * 125);
  });
  return `http://127.0.0.1:${await listenOnLoopback(server)}`;
}
