import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Core } from '../core/index.ts';
import { CLOSE_UNAUTHENTICATED } from '../protocol/instance.ts';
import { MAX_REQUEST_BYTES, MAX_STREAM_MESSAGE_BYTES, MAX_UNSENT_BYTES } from '../protocol/limits.ts';
import { Unauthenticated } from './responses.ts';
import type { TrpcTransport } from './trpc/transport.ts';

const SIGN_IN_MS = 5000;
/** What a socket may send before it has shown a token. */
const MAX_ANONYMOUS_BYTES = 1024 * 1024;
const HEARTBEAT_MS = 30_000;
const REASSURE_MS = 1000;

interface Connection {
  callerId?: string;
  bytesSeen: number;
}

/** A page's ping waits behind a large call. Unanswered, the page would reconnect and send that call again, for ever. */
function reassureDuringLongMessages(socket: WebSocket, raw: Duplex): void {
  let since: number | undefined;
  const reset = (): void => {
    since = undefined;
  };
  socket.on('message', reset).on('pong', reset);
  raw.prependListener('data', () => {
    since ??= performance.now();
    if (performance.now() - since < REASSURE_MS) return;
    since = performance.now();
    socket.send('PONG');
  });
}

/** Every open WebSocket: who holds it, whether it is alive, and its end when its token is revoked. */
export class WebSockets {
  private readonly calls = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  private readonly streams = new WebSocketServer({ noServer: true, maxPayload: MAX_STREAM_MESSAGE_BYTES });
  private readonly open = new Map<WebSocket, Connection>();
  private readonly heartbeat = setInterval(() => this.checkAlive(), HEARTBEAT_MS).unref();

  constructor(private readonly core: Core) {
    core.tokens.revoked.on((clientId) => {
      for (const [socket, { callerId }] of this.open) {
        if (callerId !== clientId) continue;
        socket.removeAllListeners('message');
        socket.close(CLOSE_UNAUTHENTICATED, 'This token was revoked.');
      }
    });
  }

  acceptCalls(request: IncomingMessage, raw: Duplex, head: Buffer, trpc: TrpcTransport): void {
    this.calls.handleUpgrade(request, raw, head, (socket) => {
      const connection = this.track(socket, raw);
      if (request.headers.origin) reassureDuringLongMessages(socket, raw);
      const refuse = (): void =>
        socket.close(CLOSE_UNAUTHENTICATED, 'A valid token is needed. `berth url` signs you in.');
      const timer = setTimeout(refuse, SIGN_IN_MS);
      socket.once('close', () => clearTimeout(timer));
      trpc.handleSocket(socket, request, (caller) => {
        clearTimeout(timer);
        if (caller) connection.callerId = caller.id;
        else setImmediate(refuse);
      });
    });
  }

  acceptStream(request: IncomingMessage, raw: Duplex, head: Buffer, ticket: string): void {
    const stream = this.core.endpoints.streams.redeem(ticket);
    if (!stream || this.core.tokens.wasRevoked(stream.caller.id)) {
      throw new Unauthenticated('This ticket has been used or has expired. Attach again.');
    }
    this.streams.handleUpgrade(request, raw, head, async (socket) => {
      this.track(socket, raw).callerId = stream.caller.id;
      try {
        await stream.handle(socket);
      } catch (error) {
        this.core.log.warn({ err: error }, 'a stream could not be attached');
        socket.close(1011, 'The stream could not be attached.');
      }
    });
  }

  closeAll(): void {
    clearInterval(this.heartbeat);
    for (const socket of this.open.keys()) socket.close(1001, 'Berth is stopping.');
  }

  private track(socket: WebSocket, raw: Duplex): Connection {
    const connection: Connection = { bytesSeen: 1 };
    this.open.set(socket, connection);
    const { send } = socket;
    socket.send = (...args: unknown[]): void => {
      if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
      Reflect.apply(send, socket, args);
    };
    raw.on('data', (chunk: Buffer) => {
      connection.bytesSeen += chunk.length;
      if (!connection.callerId && connection.bytesSeen > MAX_ANONYMOUS_BYTES) socket.terminate();
    });
    // `ws` has already closed the socket with the code that names the fault: 1002, 1007 or 1009.
    socket.on('error', (error) => this.core.log.warn({ err: error }, 'a WebSocket broke the protocol'));
    socket.once('close', () => this.open.delete(socket));
    return connection;
  }

  private checkAlive(): void {
    for (const [socket, connection] of this.open) {
      if (connection.bytesSeen === 0) socket.terminate();
      else socket.ping();
      connection.bytesSeen = 0;
    }
  }
}
