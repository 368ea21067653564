import { once } from 'node:events';
import type { ConnectionTransport } from 'puppeteer-core';
import { WebSocket } from 'ws';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { BrowserHost, HostedBrowser } from './host.ts';

const CONNECT_MS = 10_000;

/** A Chromium that runs elsewhere, by its `http://host:port` or `ws://…` debugging address. */
export class RemoteHost implements BrowserHost {
  constructor(private readonly address: string) {}

  async connect(): Promise<HostedBrowser> {
    const socket = await this.open().catch((error: unknown) => {
      throw new ToolError('TOOL_FAILED', this.explain(messageOf(error)), { cause: error });
    });
    const transport: ConnectionTransport = { send: (message) => socket.send(message), close: () => socket.close() };
    socket.on('message', (data) => transport.onmessage?.(String(data)));
    socket.on('error', () => {}).on('close', () => transport.onclose?.());
    return {
      transport,
      isShared: true,
      abandon: () => socket.terminate(),
      release: async () => socket.close(),
      explainFailure: async () => this.explain('it closed the connection'),
    };
  }

  private async open(): Promise<WebSocket> {
    const socket = new WebSocket(await this.socketUrl(), {
      handshakeTimeout: CONNECT_MS,
      perMessageDeflate: false,
      allowSynchronousEvents: false,
    });
    await once(socket, 'open');
    return socket;
  }

  private async socketUrl(): Promise<string> {
    if (this.address.startsWith('ws')) return this.address;
    const response = await fetch(new URL('/json/version', this.address), { signal: AbortSignal.timeout(CONNECT_MS) });
    return ((await response.json()) as { webSocketDebuggerUrl: string }).webSocketDebuggerUrl;
  }

  /** Names the host alone: the rest of the address may hold a key. */
  private explain(cause: string): string {
    const host = URL.canParse(this.address) ? new URL(this.address).host : 'the given address';
    return `No Chromium answers at ${host} (${cause}). Start it with --remote-debugging-port, or clear --browser-url and the setting browser.url.`;
  }
}
