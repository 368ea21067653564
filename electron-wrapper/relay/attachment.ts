import { WebSocket } from 'ws';
import { MAX_REQUEST_BYTES, MAX_STREAM_MESSAGE_BYTES } from '../../server/protocol/limits.ts';
import { HOSTING, splitLine } from '../../server/protocol/workbench/desktop.ts';
import { type Command, Relay } from './relay.ts';
import type { Views } from './views.ts';

export interface Attachment {
  /** Resolves when the stream has ended, from either side, and the views are closed. */
  ended: Promise<void>;
  /** Gives the tabs back to the server's own Chromium. */
  detach(): Promise<void>;
}

function sendLine(socket: WebSocket, line: string): void {
  const bytes = Buffer.from(line);
  const isWhole = bytes.length <= MAX_STREAM_MESSAGE_BYTES;
  for (let start = 0; !isWhole && start < bytes.length; start += MAX_STREAM_MESSAGE_BYTES)
    socket.send(bytes.subarray(start, start + MAX_STREAM_MESSAGE_BYTES));
  socket.send(isWhole ? bytes : '', { binary: false });
}

function poster(socket: WebSocket, channel: string): (message: Partial<Command>) => void {
  return (message) => {
    const line = `${channel} ${JSON.stringify(message)}`;
    if (Buffer.byteLength(line) <= MAX_REQUEST_BYTES) return sendLine(socket, line);
    // One page's outsize message must not end the stream that all tabs share.
    const { id, sessionId } = message;
    const error = { message: 'The answer is too large to relay. Ask for less.' };
    if (id !== undefined) sendLine(socket, `${channel} ${JSON.stringify({ id, sessionId, error })}`);
  };
}

/** Redeems a ticket of `desktop_attach`, and resolves once the server's tabs open in `views`. */
export function attach({ url, ticket }: { url: string; ticket: string }, views: Views): Promise<Attachment> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/stream/${ticket}`, { perMessageDeflate: false });
  const relays = new Map<string, Relay>();
  const ended = new Promise((resolve) => socket.once('close', resolve)).then(async () => {
    await Promise.all([...relays.values()].map((relay) => relay.close()));
  });
  const detach = (): Promise<void> => {
    socket.terminate();
    return ended;
  };
  const relayOf = (channel: string): Relay => {
    const profileId = channel.slice(channel.indexOf(':') + 1);
    const relay = relays.get(channel) ?? new Relay(views, profileId, poster(socket, channel));
    relays.set(channel, relay);
    return relay;
  };
  return new Promise((resolve, reject) => {
    socket.on('error', reject);
    socket.once('close', (_, reason) => reject(new Error(String(reason) || 'The server closed the connection.')));
    socket.on('message', (data) => {
      const line = String(data);
      if (line === HOSTING) return resolve({ ended, detach });
      const { channel, json } = splitLine(line);
      const command: Command = JSON.parse(json);
      void relayOf(channel).receive(command);
      if (command.method === 'Browser.close') relays.delete(channel);
    });
  });
}
