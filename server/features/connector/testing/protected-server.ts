import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { defer } from '../../../testing/index.ts';

/** An MCP server on loopback behind its own authorisation server, which insists on PKCE and agrees at once. */
export async function startProtectedServer() {
  const accessTokens = new Set<string>();
  const refreshTokens = new Set<string>();
  const codes = new Map<string, URLSearchParams>();
  const clients = new Map<string, string[]>();
  const mcp = toNodeHandler(
    createMcpHandler(() => {
      const server = new McpServer({ name: 'protected', version: '1' });
      server.registerTool('whoami', {}, () => ({ content: [{ type: 'text', text: 'Signed in' }] }));
      return server;
    }),
  );
  const isGranted = (form: URLSearchParams): boolean => {
    if (form.get('grant_type') === 'refresh_token') return refreshTokens.delete(form.get('refresh_token') ?? '');
    const asked = codes.get(form.get('code') ?? '');
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    return asked?.get('code_challenge') === challenge && asked.get('redirect_uri') === form.get('redirect_uri');
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? '', origin);
    const send = (body: object, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const id = randomUUID();
    switch (pathname) {
      case '/resource':
        return send({ resource: `${origin}/mcp`, authorization_servers: [origin] });
      case '/.well-known/oauth-authorization-server':
        return send({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        });
      case '/register': {
        const client = JSON.parse(await text(request));
        clients.set(id, client.redirect_uris);
        return send({ ...client, client_id: id }, 201);
      }
      case '/authorize': {
        const back = query.get('redirect_uri') ?? '';
        if (!clients.get(query.get('client_id') ?? '')?.includes(back)) return send({ error: 'invalid_client' }, 400);
        codes.set(id, query);
        return response.writeHead(302, { location: `${back}?code=${id}&state=${query.get('state')}` }).end();
      }
      case '/token':
        if (!isGranted(new URLSearchParams(await text(request)))) return send({ error: 'invalid_grant' }, 400);
        accessTokens.add(id);
        refreshTokens.add(`again-${id}`);
        return send({ token_type: 'Bearer', access_token: id, refresh_token: `again-${id}` });
      default:
        if (accessTokens.has(request.headers.authorization?.slice(7) ?? '')) return mcp(request as never, response);
        return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: `${origin}/mcp`, accessTokens, refreshTokens };
}
