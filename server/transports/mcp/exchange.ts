import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  type Transport,
} from '@modelcontextprotocol/server';

const KEEP_ALIVE_MS = 15_000;

/** Whether this is a well-formed tool call in one of the 2025 protocols. Anything else is the SDK's to answer. */
export function isPlainCall({ headers }: IncomingMessage, body: unknown): body is JSONRPCRequest {
  return (
    /^2025-(03-26|06-18|11-25)$/.test(String(headers['mcp-protocol-version'])) &&
    /^application\/json\b/.test(headers['content-type'] ?? '') &&
    ['application/json', 'text/event-stream'].every((type) => headers.accept?.includes(type)) &&
    isJSONRPCRequest(body) &&
    body.method === 'tools/call' &&
    !(PROTOCOL_VERSION_META_KEY in (body.params?._meta ?? {}))
  );
}

/**
 * One request's transport. It answers with plain JSON, and turns into an event stream only when the call has
 * something to say first or takes long. The SDK's own always streams for these protocols, through web streams,
 * which costs more than a click in a page does.
 */
export class Exchange implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];

  constructor(private readonly response: ServerResponse) {}

  async start(): Promise<void> {
    const timer = setInterval(() => this.stream(': waiting\n\n'), KEEP_ALIVE_MS);
    this.response.once('close', () => {
      clearInterval(timer);
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { response } = this;
    const isLast = !('method' in message);
    if (isLast && !response.headersSent)
      return void response.setHeader('content-type', 'application/json').end(JSON.stringify(message));
    this.stream(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
    if (isLast) response.end();
  }

  async close(): Promise<void> {
    this.response.end();
  }

  private stream(text: string): void {
    const { response } = this;
    if (!response.headersSent)
      response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    if (!response.writableEnded) response.write(text);
  }
}
