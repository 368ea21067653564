import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Core } from '../../core/index.ts';
import { Unauthenticated } from '../responses.ts';

export function createMcpTransport(_core: Core): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return () => Promise.reject(new Unauthenticated('An MCP client token is needed.'));
}
