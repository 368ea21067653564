import type { IncomingMessage, ServerResponse } from 'node:http';
import type { WebSocket } from 'ws';
import type { Caller } from '../../protocol/caller.ts';
import { Tickets } from './tickets.ts';

export type StreamHandler = (socket: WebSocket) => void | Promise<void>;
/** `path` is what follows the ticket, decoded, with no leading slash. A thrown `ToolError` becomes the response. */
export type ContentHandler = (request: IncomingMessage, response: ServerResponse, path: string) => void | Promise<void>;

const STREAM_TICKET_MS = 30_000;
const CONTENT_TICKET_MS = 60 * 60 * 1000;

export function bearerOf(request: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

/** The ways past the gate that features hand out, each after a tool call has authorised it. */
export class Endpoints {
  readonly streams = new Tickets<{ caller: Caller; handle: StreamHandler }>(STREAM_TICKET_MS);
  readonly content = new Tickets<{ caller: Caller; handle: ContentHandler }>(CONTENT_TICKET_MS);
  /** Handlers by a path's first segment. They are behind the Host and Origin checks, and check their own tokens. */
  readonly routes = new Map<string, (request: IncomingMessage, response: ServerResponse) => Promise<void>>();
  /** The address that the server listens on, as in `http://127.0.0.1:4000`. Empty until it does. */
  url = '';

  /** A single-use ticket for a WebSocket at `/api/stream/<ticket>`. */
  openStream(caller: Caller, handle: StreamHandler): string {
    return this.streams.issue({ caller, handle });
  }

  /** A path, `/content/<ticket>/`, under which `handle` answers for an hour, in a sandbox of no origin. */
  shareContent(caller: Caller, handle: ContentHandler): string {
    return `/content/${this.content.issue({ caller, handle })}/`;
  }
}
