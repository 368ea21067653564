import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { ToolInput, ToolName, ToolOutput } from '../server/api.ts';
import { contentOf, type ToolFailure, type ToolProgress, type ToolResult } from '../server/protocol/result.ts';
import type { SocketReply, SocketRequest } from '../server/protocol/socket.ts';

export interface CallOptions {
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((event: ToolProgress) => void) | undefined;
}

interface PendingCall extends CallOptions {
  settle(result: ToolResult): void;
}

const GONE: ToolFailure = {
  code: 'SHUTTING_DOWN',
  message: 'Berth stopped before it answered. Start it again, then retry.',
};

/** A client of the server's NDJSON socket. */
export class Connection {
  private readonly pending = new Map<string | number, PendingCall>();
  private nextId = 1;
  /** Resolves when the connection ends, as it does when the server has stopped. */
  readonly closed: Promise<void>;

  private constructor(
    private readonly socket: Socket,
    readonly isDelegate: boolean,
  ) {
    createInterface({ input: socket })
      .on('line', (line) => this.receive(JSON.parse(line)))
      .on('error', () => socket.destroy());
    socket.on('close', () => this.failAll(GONE));
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
  }

  /** With `delegateToken`, calls have that delegate's authority and no more. */
  static async open(path: string, delegateToken?: string): Promise<Connection> {
    const socket = createConnection(path);
    await once(socket, 'connect');
    const connection = new Connection(socket, delegateToken !== undefined);
    if (delegateToken !== undefined) connection.send({ type: 'act_as', token: delegateToken });
    return connection;
  }

  /** The content of a call that must succeed. */
  async call<Name extends ToolName>(
    name: Name,
    args: ToolInput<Name>,
    options?: CallOptions,
  ): Promise<ToolOutput<Name>> {
    return contentOf(await this.attempt(name, args, options)) as ToolOutput<Name>;
  }

  async attempt(toolName: string, args: unknown = {}, options: CallOptions = {}): Promise<ToolResult> {
    if (this.socket.destroyed) return { ok: false, error: GONE };
    const requestId = this.nextId++;
    const cancel = (): void => this.send({ type: 'cancel_tool_call', requestId });
    const result = new Promise<ToolResult>((settle) => this.pending.set(requestId, { ...options, settle }));
    this.send({ type: 'tool_call', requestId, toolName, arguments: args, timeoutMs: options.timeoutMs });
    options.signal?.addEventListener('abort', cancel);
    try {
      return await result;
    } finally {
      options.signal?.removeEventListener('abort', cancel);
      this.pending.delete(requestId);
    }
  }

  close(): void {
    this.socket.destroy();
  }

  private send(request: SocketRequest): void {
    this.socket.write(`${JSON.stringify(request)}\n`);
  }

  private receive(reply: SocketReply): void {
    if (reply.type === 'tool_event') this.pending.get(reply.requestId)?.onProgress?.(reply.event);
    else if (reply.type === 'tool_result') this.pending.get(reply.requestId)?.settle(reply.result);
    else if (reply.type === 'error') this.failAll(reply.error);
  }

  private failAll(error: ToolFailure): void {
    for (const call of this.pending.values()) call.settle({ ok: false, error });
  }
}
