import * as z from 'zod';
import { Client, type Core, defineTool } from '../../core/index.ts';
import { MODES } from '../../protocol/caller.ts';
import { Id, Name, Nothing } from '../../protocol/schemas.ts';

const ClientId = Id.describe('The client');
const Mode = z.enum(MODES).describe('readOnly, ask before each change, or auto');

/** Who may connect: signed-in browsers, scripts' tokens and MCP clients. */
export function createAccess({ tokens, endpoints, permissions }: Core) {
  const tools = {
    login_create: defineTool({
      description: 'Make a link that signs one browser in. It works once, within 15 minutes.',
      capabilities: ['owner'],
      input: z.object({ spaceId: Id.optional().describe('The space to show') }),
      output: z.object({ loginUrl: z.string() }),
      run: ({ spaceId }) => {
        const fragment = new URLSearchParams({ code: tokens.newLoginCode(), ...(spaceId && { space: spaceId }) });
        return { loginUrl: `${endpoints.url}/#${fragment}` };
      },
    }),
    token_create: defineTool({
      description: 'Make a lasting token with all your authority, for a script. It is shown only once.',
      capabilities: ['owner'],
      input: z.object({ name: Name.describe('What the token is for') }),
      output: z.object({ clientId: z.string(), token: z.string() }),
      run: ({ name }) => tokens.create('script', name),
    }),
    client_list: defineTool({
      description: 'List the browsers, script tokens and MCP clients that can connect.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ clients: z.array(Client) }),
      run: () => ({ clients: tokens.clients.values() }),
    }),
    client_set_mode: defineTool({
      description: 'Change what an MCP client may do unasked.',
      capabilities: ['owner'],
      input: z.object({ clientId: ClientId, mode: Mode }),
      output: Nothing,
      run: async ({ clientId, mode }) => {
        await tokens.setMode(clientId, mode);
        return {};
      },
    }),
    client_revoke: defineTool({
      description: "Revoke a client's token, end its connections and drop its own grants.",
      capabilities: ['owner'],
      input: z.object({ clientId: ClientId }),
      output: Nothing,
      run: async ({ clientId }) => {
        await tokens.revoke(clientId);
        permissions.delegateLeft.emit(clientId);
        await permissions.grants.revokeHeldOnlyBy(clientId);
        return {};
      },
    }),
  };
  return { tools, topics: { clients: tokens.clients } };
}
