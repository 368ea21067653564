import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BIN } from './berth.ts';
import { defer } from './scratch.ts';

type ClientOptions = ConstructorParameters<typeof Client>[1];

async function connected(
  name: string,
  transport: Parameters<Client['connect']>[0],
  options?: ClientOptions,
): Promise<Client> {
  const client = new Client({ name, version: '1.0.0' }, options);
  await client.connect(transport);
  defer(() => client.close());
  return client;
}

/** The official client, over Streamable HTTP. */
export function mcpOverHttp({ url, token }: { url: string; token: string }, options?: ClientOptions): Promise<Client> {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });
  return connected('Test agent', transport, options);
}

/** The official client, over `berth mcp` run in `cwd`. */
export function mcpOverStdio(
  env: NodeJS.ProcessEnv,
  cwd: string,
  args: string[] = [],
  options?: ClientOptions,
): Promise<Client> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'mcp', ...args],
    cwd,
    env: env as Record<string, string>,
  });
  return connected('Test agent', transport, options);
}

/** A call's text, as a model reads it. */
export async function callForText(
  client: Client,
  name: string,
  args: Record<string, unknown> = {},
  options?: Parameters<Client['callTool']>[1],
): Promise<string> {
  const { content } = await client.callTool({ name, arguments: args }, options);
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
}
