import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createTRPCClient, createTRPCUntypedClient, createWSClient, httpLink, wsLink } from '@trpc/client';
import WebSocket from 'ws';
import type { AppRouter } from '../../../server/api.ts';
import type { CatalogueEntry } from '../../../server/protocol/catalogue.ts';
import { contentOf, type ToolResult } from '../../../server/protocol/result.ts';
import { type BenchBerth, BIN } from '../../lib/index.ts';

const ALL = ['UI', 'tRPC', 'MCP', 'CLI'] as const;
export type Interface = (typeof ALL)[number];
export const INTERFACES = ALL.filter((name) => name === 'UI' || (process.env.THROUGH?.includes(name) ?? true));

export const CATALOGUE = new Map(
  (JSON.parse(readFileSync('dist/catalogue.json', 'utf8')) as CatalogueEntry[]).map((tool) => [tool.name, tool]),
);

/** Each resolves to a call's content, and rejects if the call failed. */
export interface Clients extends Record<Interface, (tool: string, args: object) => Promise<unknown>> {
  /** Follows a topic, as an open pane does. */
  follow(topic: string, scope?: string): void;
  close(): Promise<void>;
}

/** Connects in each way as its real client does. `mcp` is a delegate's address and token. */
export async function connect(berth: BenchBerth, mcp: { url: string; token: string }): Promise<Clients> {
  const socket = createWSClient({
    url: `${berth.url.replace('http', 'ws')}/api/trpc`,
    WebSocket: WebSocket as unknown as typeof globalThis.WebSocket,
    connectionParams: { token: berth.token },
  });
  const page = createTRPCClient<AppRouter>({ links: [wsLink({ client: socket })] });
  const { epoch } = await new Promise<{ epoch: string }>((onData) =>
    page.session_follow.subscribe(undefined, { onData }),
  );
  let sequence = 0;
  const headers = { authorization: `Bearer ${berth.token}` };
  const script = createTRPCUntypedClient({
    links: [httpLink({ url: `${berth.url}/api/trpc`, methodOverride: 'POST', headers })],
  });
  const agent = new Client({ name: 'Bench', version: '1.0.0' });
  const requestInit = { headers: { authorization: `Bearer ${mcp.token}` } };
  await agent.connect(new StreamableHTTPClientTransport(new URL(mcp.url), { requestInit }));

  return {
    UI: (toolName, args) =>
      new Promise<ToolResult>((resolve, onError) =>
        page.tool_run.subscribe(
          { toolName, arguments: args, key: { epoch, page: 'bench', sequence: sequence++ } },
          { onData: (event) => 'result' in event && resolve(event.result as ToolResult), onError },
        ),
      ).then(contentOf),
    tRPC: (tool, args) => (CATALOGUE.get(tool)?.readOnly ? script.query(tool, args) : script.mutation(tool, args)),
    MCP: async (name, args) => {
      const { content, isError } = await agent.callTool({ name, arguments: { ...args, projectId: undefined } });
      if (isError) throw new Error(JSON.stringify(content));
      return content;
    },
    CLI: (tool, args) =>
      new Promise<string>((resolve, reject) => {
        const json = JSON.stringify(args);
        const isLong = json.length > 100_000;
        const words = [BIN, 'call', tool, '--args', isLong ? '-' : json, '--json'];
        execFile(process.execPath, words, { env: berth.env, maxBuffer: 1 << 28 }, (error, stdout) =>
          stdout ? resolve(stdout) : reject(error),
        ).stdin?.end(isLong ? json : undefined);
      }).then((stdout) => contentOf(JSON.parse(stdout))),
    follow: (topic, scope) => void page.topic_follow.subscribe({ topic, scope }, {}),
    close: async () => void (await Promise.all([socket.close(), agent.close()])),
  };
}
