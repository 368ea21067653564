import {
  auth,
  type CallToolResult,
  Client,
  type Tool as McpTool,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { type Core, redactText, type ToolContext } from '../../../core/index.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { WebAddress } from '../schemas.ts';
import type { Account } from './account.ts';
import type { Launch } from './launch.ts';
import { ChildTransport } from './stdio.ts';

export interface SessionParts {
  core: Core;
  name: string;
  launch: Launch;
  cwd: string;
  account: Account;
  onToolsChanged(tools: McpTool[]): void;
  onClose(): void;
}

/** `npx` may have to download the server first. */
const START_MS = 120_000;
/** The registry keeps the time, so the SDK's own limit is put out of the way. */
const NEVER_MS = 2 ** 31 - 1;

function transportFor({ core, name, launch, cwd, account }: SessionParts): Transport {
  const { command, args, env, url, type, headers } = launch;
  if (command) {
    // As for any delegate: no provider keys, and `berth` run there is not the owner.
    const base = core.children.environment({ kind: 'plugin', id: 'connector', name, projectId: '', mode: 'readOnly' });
    return new ChildTransport(core.children, command, args, { cwd, env: { ...base, ...env } });
  }
  const address = WebAddress.safeParse(url);
  if (address.error) throw new ToolError('VALIDATION_ERROR', `${address.error.issues[0]?.message}.`);
  const hasOwnKey = Object.keys(headers).some((header) => header.toLowerCase() === 'authorization');
  const options = { requestInit: { headers }, ...(!hasOwnKey && { authProvider: account }) };
  return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(address.data), options);
}

/** One connection to an MCP server. This module brings the SDK, and is loaded on first use. */
export class Session {
  private readonly client: Client;
  private readonly transport: Transport;

  constructor(private readonly parts: SessionParts) {
    this.transport = transportFor(parts);
    this.client = new Client(
      { name: 'Berth', version: '1' },
      {
        // Some programs exit at a request that comes before `initialize`, so only HTTP servers are asked their era.
        versionNegotiation: { mode: this.transport instanceof StreamableHTTPClientTransport ? 'auto' : 'legacy' },
        listChanged: { tools: { onChanged: (_error, tools) => void (tools && parts.onToolsChanged(tools)) } },
      },
    );
  }

  /** Resolves to the server's tools. */
  async open(): Promise<McpTool[]> {
    await this.client.connect(this.transport, { timeout: START_MS });
    this.client.onclose = this.parts.onClose;
    return this.client.getServerCapabilities()?.tools ? (await this.client.listTools()).tools : [];
  }

  call(name: string, args: Record<string, unknown>, { signal, progress }: ToolContext): Promise<CallToolResult> {
    return this.client.callTool(
      { name, arguments: args },
      { signal, timeout: NEVER_MS, onprogress: ({ message }) => void (message && progress({ message })) },
    );
  }

  /** Whether a failure only means that the user must sign in. */
  wantsSignIn(error: unknown): boolean {
    return error instanceof UnauthorizedError || this.parts.account.authorizationUrl !== undefined;
  }

  /** Trades the code that the user's browser brought back for tokens. */
  async finishSignIn(authorizationCode: string, iss: string | null): Promise<void> {
    const { account, launch } = this.parts;
    await auth(account, { serverUrl: launch.url ?? '', authorizationCode, ...(iss !== null && { iss }) });
  }

  explain(error: unknown): string {
    const { code, cause } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT')
      return `There is no program ${this.parts.launch.command}. Install it, or give its full path.`;
    const detail =
      this.transport instanceof ChildTransport ? this.transport.lastWords.trim() : cause && messageOf(cause);
    return redactText([messageOf(error).slice(0, 600), detail].filter(Boolean).join(': '));
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.client.close(), this.transport.close()]);
  }
}
