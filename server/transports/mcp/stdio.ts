import type { Socket } from 'node:net';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { type Core, newId } from '../../core/index.ts';
import type { CallOptions } from '../../core/tools/registry.ts';
import { CLI_CALLER, type Delegate, isDelegate } from '../../protocol/caller.ts';
import { MAX_MCP_MESSAGE_BYTES } from '../../protocol/limits.ts';
import { contentOf, ToolError, type ToolProgress } from '../../protocol/result.ts';
import { pickTools } from './listing.ts';
import { createMcpServer, type McpPeer } from './server.ts';

export interface StdioRequest {
  /** The client's working folder. */
  path: string;
  toolsets: string[];
  /** Set when `berth mcp` runs in a process that a delegate started. */
  delegateToken: string | undefined;
}

/** Finds out who is at the other end of `berth mcp`, asking the user the first time. */
class Admission {
  /** Each connection is a caller of its own, so that two windows of one client do not share claims. */
  callerId: string | undefined;
  private asking: Promise<void> | undefined;
  private waitingFor: ToolProgress | undefined;
  private readonly listeners = new Set<CallOptions['onProgress']>();

  constructor(
    private readonly core: Core,
    private readonly path: string,
    private readonly signal: AbortSignal,
  ) {}

  /** With `mayOpen` false, a folder that is not yet a project is left alone until a tool is really called. */
  async admit(name: string, mayOpen: boolean, onProgress?: CallOptions['onProgress']): Promise<void> {
    this.listeners.add(onProgress);
    if (this.waitingFor) onProgress?.(this.waitingFor);
    try {
      await this.asking;
      if (this.callerId) return;
      this.asking ??= this.ask(name, mayOpen);
      await this.asking;
    } finally {
      this.listeners.delete(onProgress);
    }
  }

  private async ask(name: string, mayOpen: boolean): Promise<void> {
    const onProgress = (event: ToolProgress): void => {
      this.waitingFor = event;
      for (const listener of this.listeners) listener?.(event);
    };
    const result = await this.core.registry.call(
      CLI_CALLER,
      'mcp_connect',
      { name, path: this.path, mayOpen },
      { signal: this.signal, onProgress },
    );
    this.asking = undefined;
    this.waitingFor = undefined;
    const { clientId } = contentOf(result) as { clientId: string | null };
    if (clientId) this.callerId = `${clientId}.${newId('session')}`;
  }
}

/** Turns a socket connection into an MCP one. `berth mcp` only copies bytes between it and its stdio. */
export function prepareMcpSocket(
  core: Core,
  { path, toolsets, delegateToken }: StdioRequest,
): (socket: Socket) => void {
  // An unknown toolset is refused now, while `berth mcp` can still print why.
  pickTools(core, toolsets);
  const closed = new AbortController();
  const admission = new Admission(core, path, closed.signal);
  let greeting = delegateToken === undefined ? undefined : Promise.resolve();

  const current = (): Delegate | undefined => {
    const caller =
      delegateToken === undefined
        ? core.tokens.callerOfClient(admission.callerId ?? '')
        : core.tokens.callerOf(delegateToken);
    return caller && isDelegate(caller) ? caller : undefined;
  };
  const tools: McpPeer['tools'] = () => pickTools(core, toolsets, current()?.projectId);
  const identify = async (name: string, { onProgress }: CallOptions): Promise<Delegate> => {
    if (delegateToken === undefined && !admission.callerId) await admission.admit(name, true, onProgress);
    const caller = current();
    if (!caller) throw new ToolError('PERMISSION_DENIED', 'The user revoked this client. Reconnect to ask again.');
    return caller;
  };
  const greet = (name: string): Promise<void> => {
    // A refusal here is told to the client when its first call asks again.
    greeting ??= new Promise(
      (resolve) => void admission.admit(name, false, () => resolve()).then(resolve, () => resolve()),
    );
    return greeting;
  };
  const leave = (): void => {
    if (admission.callerId) core.permissions.delegateLeft.emit(admission.callerId);
  };

  return (socket) => {
    const transport = new StdioServerTransport(socket, socket, { maxBufferSize: MAX_MCP_MESSAGE_BYTES });
    const connection = serveStdio(() => createMcpServer(core, { toolsets, tools, identify, greet }), { transport });
    const stopListening = core.tokens.revoked.on(
      (clientId) => admission.callerId?.startsWith(`${clientId}.`) && leave(),
    );
    socket.once('end', () => socket.end());
    // The transport pauses its input when it gives up, as on an oversized message.
    socket.once('pause', () => socket.destroy());
    socket.once('close', () => {
      closed.abort();
      stopListening();
      void connection.close();
      leave();
    });
  };
}
