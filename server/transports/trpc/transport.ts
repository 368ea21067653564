import type { IncomingMessage, ServerResponse } from 'node:http';
import { type AnyTRPCRouter, TRPCError } from '@trpc/server';
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http';
import { getWSConnectionHandler } from '@trpc/server/adapters/ws';
import { type WebSocket, WebSocketServer } from 'ws';
import { bearerOf, type Core } from '../../core/index.ts';
import { isDelegate, type Owner } from '../../protocol/caller.ts';
import { MAX_REQUEST_BYTES } from '../../protocol/limits.ts';
import type { Context } from './trpc.ts';

export interface TrpcTransport {
  handleRequest(request: IncomingMessage, response: ServerResponse, path: string): Promise<void>;
  /** `onSignIn` hears who the socket's first message showed it to be, if anyone. */
  handleSocket(socket: WebSocket, request: IncomingMessage, onSignIn: (caller: Owner | undefined) => void): void;
}

const MAX_BATCH = 100;

function contextOf(caller: Owner | undefined, timeoutMs?: number): Context {
  if (caller) return { caller, timeoutMs };
  throw new TRPCError({
    code: 'UNAUTHORIZED',
    message: 'A valid owner token is needed, as "Authorization: Bearer <token>". `berth token create` makes one.',
  });
}

/** tRPC over HTTP and WebSocket. It is the owner's: it carries state that no delegate may see. */
export function createTrpcTransport({ tokens }: Core, router: AnyTRPCRouter): TrpcTransport {
  const wss = new WebSocketServer({ noServer: true });
  const ownerOf = (token: string | undefined): Owner | undefined => {
    const caller = token === undefined ? undefined : tokens.callerOf(token);
    return caller && !isDelegate(caller) ? caller : undefined;
  };
  return {
    handleRequest(req, res, path) {
      const caller = ownerOf(bearerOf(req));
      const timeoutMs = Number(req.headers['berth-timeout-ms']);
      res.setHeader('cache-control', 'no-store');
      return nodeHTTPRequestHandler({
        router,
        req,
        res,
        path,
        maxBodySize: MAX_REQUEST_BYTES,
        maxBatchSize: MAX_BATCH,
        // Lets a query with long arguments come as a POST. A mutation still cannot come as a GET.
        allowMethodOverride: true,
        createContext: () => contextOf(caller, timeoutMs > 0 ? timeoutMs : undefined),
      });
    },
    handleSocket(socket, request, onSignIn) {
      const createContext = ({
        info,
      }: {
        info: { connectionParams: Record<string, string | undefined> | null };
      }): Context => {
        const caller = ownerOf(info.connectionParams?.token ?? bearerOf(request));
        onSignIn(caller);
        return contextOf(caller);
      };
      getWSConnectionHandler({ wss, router, createContext })(socket, request);
    },
  };
}
