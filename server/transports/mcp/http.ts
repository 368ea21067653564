import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, type Server } from '@modelcontextprotocol/server';
import { bearerOf, type Core, newSecret, readJson } from '../../core/index.ts';
import { type Delegate, isDelegate } from '../../protocol/caller.ts';
import { MAX_MCP_MESSAGE_BYTES } from '../../protocol/limits.ts';
import { Unauthenticated } from '../responses.ts';
import { Exchange, isPlainCall } from './exchange.ts';
import { pickTools } from './listing.ts';
import { createMcpServer } from './server.ts';

/** HTTP has no connection to lose, so a client that stays silent this long counts as gone. */
const IDLE_MS = 30 * 60 * 1000;

/**
 * Streamable HTTP, with no state that a restart could lose. Clients of the 2025 protocols still get a session
 * id: they cancel by request id in a request of its own, and two that share a token would else cancel each other.
 */
export function createMcpHttp(core: Core): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const running = new Map<string, AbortController>();
  const idleTimers = new Map<string, NodeJS.Timeout>();
  const leave = ({ id }: Delegate): void => {
    clearTimeout(idleTimers.get(id));
    idleTimers.delete(id);
    core.permissions.delegateLeft.emit(id);
  };
  const noteActivity = (caller: Delegate): void => {
    if (!idleTimers.get(caller.id)?.refresh()) idleTimers.set(caller.id, setTimeout(leave, IDLE_MS, caller).unref());
  };

  const toolsetsOf = ({ url = '' }: IncomingMessage): string[] =>
    new URL(url, core.endpoints.url).searchParams.get('tools')?.split(',') ?? [];

  function serverFor(caller: Delegate, request: IncomingMessage, response: ServerResponse): Server {
    const toolsets = toolsetsOf(request);
    const keyOf = (requestId: unknown): string => `${caller.id} ${request.headers['mcp-session-id']} ${requestId}`;
    const server = createMcpServer(core, {
      toolsets,
      tools: () => pickTools(core, toolsets, caller.projectId),
      identify: () => caller,
      signalFor: (requestId) => {
        const controller = new AbortController();
        running.set(keyOf(requestId), controller);
        response.once('close', () => running.delete(keyOf(requestId)));
        return controller.signal;
      },
    });
    server.setNotificationHandler('notifications/cancelled', ({ params }) =>
      running.get(keyOf(params.requestId))?.abort(),
    );
    return server;
  }

  // The SDK wants a server for each request, and passes `authInfo` through to here untouched.
  const handle = toNodeHandler(createMcpHandler(({ authInfo }) => authInfo?.extra?.server as Server));

  return async (request, response) => {
    const caller = core.tokens.callerOf(bearerOf(request) ?? '');
    if (!caller || !isDelegate(caller)) {
      throw new Unauthenticated("An MCP client's own token is needed. `berth mcp client-create` makes one.");
    }
    // A conversation in the workbench has a life of its own, which a transport does not end.
    const isClient = caller.kind === 'mcp';
    if (request.method === 'DELETE') {
      if (isClient && ![...running.keys()].some((key) => key.startsWith(`${caller.id} `))) leave(caller);
      return void response.end();
    }
    if (isClient) noteActivity(caller);
    const body = request.method === 'POST' ? await readJson(request, MAX_MCP_MESSAGE_BYTES) : undefined;
    const server = serverFor(caller, request, response);
    if (isPlainCall(request, body)) {
      const exchange = new Exchange(response);
      await server.connect(exchange);
      return exchange.onmessage?.(body);
    }
    // An unknown toolset is refused at the handshake. A call need not go through the catalogue to learn that again.
    pickTools(core, toolsetsOf(request), caller.projectId);
    const auth = { token: '', clientId: caller.id, scopes: [], extra: { server } };
    const isHandshake = !request.headers['mcp-protocol-version'] && !request.headers['mcp-session-id'];
    if (isHandshake) response.setHeader('mcp-session-id', newSecret());
    await handle(Object.assign(request, { auth }), response, body);
  };
}
