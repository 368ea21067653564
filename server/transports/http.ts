import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import * as z from 'zod';
import { type Core, lazy, readJson } from '../core/index.ts';
import { ToolError } from '../protocol/result.ts';
import { checkHost, checkOrigin } from './gate.ts';
import { contentSecurityPolicy, type PageServer, serveFolder } from './page.ts';
import { refuse, refuseUpgrade, sendJson, Unauthenticated } from './responses.ts';
import type { TrpcTransport } from './trpc/transport.ts';
import { WebSockets } from './websockets.ts';

const MAX_LOGIN_BYTES = 4096;
const Login = z.object({
  code: z.string(),
  name: z.string().min(1).max(200).default('Browser'),
  previousToken: z.string().optional(),
});
const CONTENT_PATH = /^\/content\/([^/]+)\/(.*)$/s;
const CONTENT_HEADERS = new Map([
  [
    'content-security-policy',
    "sandbox; default-src 'none'; img-src 'self' data:; media-src 'self'; style-src 'unsafe-inline'",
  ],
  ['access-control-allow-origin', '*'],
  ['cache-control', 'no-store'],
]);

interface HttpParts {
  page: PageServer;
  trpc: TrpcTransport;
  allowedHosts(): readonly string[];
}

function pathOf(request: IncomingMessage): string {
  return request.url?.split('?', 1)[0] ?? '/';
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw new ToolError('PROTOCOL_ERROR', 'The path is not valid percent-encoding.');
  }
}

/** The one HTTP server. Every request and upgrade passes the gate here before anything else sees it. */
export function createHttpServer(core: Core, { page, trpc, allowedHosts }: HttpParts): Server {
  const sockets = new WebSockets(core);
  const policy = contentSecurityPolicy(page);
  const mcp = lazy(async () => (await import('./mcp/http.ts')).createMcpHttp(core));
  const assets = serveFolder(join(core.paths.install, 'dist', 'public'), { changing: true });

  async function signIn(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const login = Login.safeParse(await readJson(request, MAX_LOGIN_BYTES)).data;
    const token = login && (await core.tokens.signIn(login.code, login.name, login.previousToken));
    if (!token) throw new Unauthenticated('This link has been used or has expired. `berth url` prints a fresh one.');
    sendJson(response, 200, { token });
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host, origin } = request.headers;
    const path = pathOf(request);
    response.setHeader('x-content-type-options', 'nosniff').setHeader('referrer-policy', 'same-origin');
    checkHost(host, allowedHosts());
    const [, ticket, rest = ''] = CONTENT_PATH.exec(path) ?? [];
    // A sandboxed document has the origin "null", and may ask only for more of what its ticket covers.
    if (!(ticket && origin === 'null')) checkOrigin(origin, host);
    if (ticket) {
      const shared = core.endpoints.content.read(ticket);
      if (!shared || core.tokens.wasRevoked(shared.caller.id)) throw new Unauthenticated('This link has expired.');
      return shared.handle(
        request,
        response.setHeaders(CONTENT_HEADERS).setHeader('referrer-policy', 'no-referrer'),
        decodePath(rest),
      );
    }
    if (path.startsWith('/api/trpc/')) return trpc.handleRequest(request, response, path.slice('/api/trpc/'.length));
    const feature = core.endpoints.routes.get(path.split('/', 2)[1] ?? '');
    if (feature) return feature(request, response);
    if (path === '/mcp') return (await mcp())(request, response);
    if (path === '/api/login' && request.method === 'POST') return signIn(request, response);
    if (request.method !== 'GET' && request.method !== 'HEAD')
      throw new ToolError('NOT_FOUND', 'Nothing here takes this method.');
    response.setHeader('content-security-policy', policy).setHeader('x-frame-options', 'DENY');
    (path.startsWith('/assets/') ? assets : page.handle)(request, response);
  }

  function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    checkHost(request.headers.host, allowedHosts());
    checkOrigin(request.headers.origin, request.headers.host);
    const path = pathOf(request);
    if (path === '/api/trpc') sockets.acceptCalls(request, socket, head, trpc);
    else if (path.startsWith('/api/stream/'))
      sockets.acceptStream(request, socket, head, path.slice('/api/stream/'.length));
    else if (page.handleUpgrade && path.startsWith('/_next/')) page.handleUpgrade(request, socket, head);
    else throw new ToolError('NOT_FOUND', 'There is no WebSocket at this path.');
  }

  // An upload over a slow link may take any time; headers still have Node's own limit.
  const server = createServer({ noDelay: true, requestTimeout: 0, keepAliveTimeout: 60_000 }, (request, response) => {
    route(request, response).catch((error: unknown) => {
      if (!(error instanceof ToolError)) core.log.error({ err: error }, 'a request failed');
      refuse(response, error);
    });
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    try {
      upgrade(request, socket, head);
    } catch (error) {
      refuseUpgrade(socket, error);
    }
  });
  core.onShutdown(() => {
    server.close();
    server.closeAllConnections();
    sockets.closeAll();
  });
  return server;
}
