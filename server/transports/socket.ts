import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import type { Core } from '../core/index.ts';
import { describeIssues } from '../core/tools/arguments.ts';
import { type Caller, CLI_CALLER } from '../protocol/caller.ts';
import { MAX_REQUEST_BYTES, MAX_UNSENT_BYTES } from '../protocol/limits.ts';
import { type ErrorCode, failureOf, messageOf } from '../protocol/result.ts';
import { type SocketReply, SocketRequest } from '../protocol/socket.ts';
import { LineReader } from './line-reader.ts';

const UNSENT_CHECK_MS = 1000;

/** One NDJSON connection. Only the user can open the socket, so its caller is the owner until it says otherwise. */
class SocketSession {
  private readonly calls = new Map<string | number, AbortController>();
  private delegateToken: string | undefined;
  private hasEnded = false;
  private readonly read: (chunk: Buffer) => void;

  constructor(
    private readonly core: Core,
    private readonly socket: Socket,
  ) {
    const reader = new LineReader(MAX_REQUEST_BYTES, {
      onLine: (line) => this.receive(line),
      onOverflow: () => this.fail('LIMIT_EXCEEDED', `A line may hold at most ${MAX_REQUEST_BYTES} bytes.`),
    });
    this.read = (chunk) => reader.push(chunk);
    socket.on('data', this.read);
    socket.on('error', () => socket.destroy());
    // A client may close its side after asking, as `nc` does, and still wait for the answers.
    socket.on('end', () => {
      reader.end();
      this.hasEnded = true;
      this.endIfIdle();
    });
    socket.on('close', () => {
      for (const controller of this.calls.values()) controller.abort();
    });
  }

  private receive(line: string): void {
    if (line.trim() === '') return;
    try {
      const parsed = SocketRequest.safeParse(JSON.parse(line));
      if (parsed.success) this.handle(parsed.data);
      else this.fail('PROTOCOL_ERROR', `This is not a request that Berth knows. ${describeIssues(parsed.error)}`);
    } catch (error) {
      this.fail('PROTOCOL_ERROR', `Each line must be one JSON object. ${messageOf(error)}`);
    }
  }

  private handle(request: SocketRequest): void {
    if (request.type === 'act_as') this.delegateToken ??= request.token;
    const caller = this.delegateToken === undefined ? CLI_CALLER : this.core.tokens.callerOf(this.delegateToken);
    if (!caller) this.fail('PERMISSION_DENIED', 'This token is not valid: its agent has ended or was revoked.');
    else if (request.type === 'list_tools')
      this.send({ type: 'tools_list', tools: this.core.registry.catalogue(caller) });
    else if (request.type === 'cancel_tool_call') this.calls.get(request.requestId)?.abort();
    else if (request.type === 'tool_call') void this.call(caller, request);
    else if (request.type === 'serve_mcp') {
      this.handOverToMcp(request.path, request.toolsets).catch((error: unknown) =>
        this.send({ type: 'error', error: failureOf(error) }),
      );
    }
  }

  private async handOverToMcp(path: string, toolsets: string[]): Promise<void> {
    const { prepareMcpSocket } = await import('./mcp/stdio.ts');
    const serve = prepareMcpSocket(this.core, { path, toolsets, delegateToken: this.delegateToken });
    this.socket.off('data', this.read);
    this.send({ type: 'mcp_ready' });
    serve(this.socket);
    // The MCP library writes to the socket by itself, with no bound.
    const timer = setInterval(() => {
      if (this.socket.writableLength > MAX_UNSENT_BYTES) this.socket.destroy();
      if (this.socket.destroyed) clearInterval(timer);
    }, UNSENT_CHECK_MS).unref();
  }

  private async call(caller: Caller, request: Extract<SocketRequest, { type: 'tool_call' }>): Promise<void> {
    const { requestId, toolName, timeoutMs } = request;
    if (this.calls.has(requestId)) return this.fail('PROTOCOL_ERROR', `The requestId ${requestId} is already in use.`);
    const controller = new AbortController();
    this.calls.set(requestId, controller);
    const result = await this.core.registry.call(caller, toolName, request.arguments, {
      signal: controller.signal,
      timeoutMs,
      onProgress: (event) => this.send({ type: 'tool_event', requestId, event }),
    });
    this.calls.delete(requestId);
    this.send({ type: 'tool_result', requestId, result });
    this.endIfIdle();
  }

  private endIfIdle(): void {
    if (this.hasEnded && this.calls.size === 0) this.socket.end();
  }

  private fail(code: ErrorCode, message: string): void {
    this.send({ type: 'error', error: { code, message } });
  }

  private send(reply: SocketReply): void {
    if (this.socket.writableLength > MAX_UNSENT_BYTES) this.socket.destroy();
    else if (this.socket.writable) this.socket.write(`${JSON.stringify(reply)}\n`);
  }
}

export async function listenOnSocket(core: Core, path: string): Promise<void> {
  const isFile = process.platform !== 'win32';
  // This process holds the data folder's lock, so a socket file here is a dead server's.
  if (isFile) rmSync(path, { force: true });
  const server = createServer({ allowHalfOpen: true }, (socket) => new SocketSession(core, socket));
  await once(server.listen(path), 'listening');
  if (isFile) chmodSync(path, 0o600);
  core.onShutdown(() => server.close());
}
