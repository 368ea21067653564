import type { WebSocket } from 'ws';
import type { Logger } from '../../core/index.ts';
import { MAX_REQUEST_BYTES } from '../../protocol/limits.ts';
import { splitLine } from '../../protocol/workbench/desktop.ts';
import type { BrowserHost, HostedBrowser } from '../browser/index.ts';

type Transport = HostedBrowser['transport'];

const CLOSE_TOO_LARGE = 1009;

/** The desktop app's views, as one browser for each profile, all on one stream. */
export class DesktopHost implements BrowserHost {
  private readonly transports = new Map<string, Transport>();
  private serial = 0;
  private pieces: Buffer[] = [];
  private bytes = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly log: Logger,
  ) {
    socket.on('message', (data: Buffer, isBinary) => this.receive(data, isBinary));
  }

  async connect(profileId: string): Promise<HostedBrowser> {
    const channel = `${++this.serial}:${profileId}`;
    const transport: Transport = {
      send: (json) => this.socket.send(`${channel} ${json}`),
      close: () => void (this.transports.delete(channel) && transport.onclose?.()),
    };
    this.transports.set(channel, transport);
    if (this.socket.readyState !== this.socket.OPEN) setImmediate(transport.close);
    return {
      transport,
      isShared: false,
      abandon: () => this.socket.terminate(),
      release: async () => transport.close(),
      explainFailure: async () => 'The desktop app quit, or does not answer. Retry.',
    };
  }

  serves({ transport }: HostedBrowser): boolean {
    return [...this.transports.values()].includes(transport);
  }

  /** Reports each of its browsers as gone. */
  end(): void {
    for (const transport of [...this.transports.values()]) transport.close();
  }

  private receive(data: Buffer, isPiece: boolean): void {
    this.bytes += data.length;
    if (this.bytes > MAX_REQUEST_BYTES) {
      this.pieces = [];
      this.socket.removeAllListeners('message').close(CLOSE_TOO_LARGE, 'This CDP message is too large.');
      return;
    }
    if (data.length > 0) this.pieces.push(data);
    if (isPiece) return;
    const { channel, json } = splitLine(Buffer.concat(this.pieces).toString());
    this.pieces = [];
    this.bytes = 0;
    // One turn each, so that whoever awaits a reply runs before the next event is delivered.
    setImmediate(() => void this.deliver(channel, json));
  }

  private async deliver(channel: string, json: string): Promise<void> {
    try {
      await this.transports.get(channel)?.onmessage?.(json);
    } catch (error) {
      this.log.warn({ err: error }, 'a message from the desktop app was dropped');
    }
  }
}
