import { failureOf } from '@protocol/result.ts';
import { openStream, useConnection } from '@/_client/index.ts';

export interface StreamListener {
  /** Calls the tool that authorises the stream. While the page is offline, that waits. */
  ticket(): Promise<{ ticket: string }>;
  onOpen(): void;
  onMessage(data: string | ArrayBuffer): void;
  /** Why the stream cannot be had, or undefined once it can. */
  onFailure(message: string | undefined): void;
}

const RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;

/** A stream that attaches again whenever it, or the page's connection, drops. */
export class ReconnectingStream {
  private socket: WebSocket | undefined;
  private isClosed = false;
  private retryMs = RETRY_MS;
  private readonly stopWatching: () => void;

  constructor(private readonly listener: StreamListener) {
    // Over a dead link a socket takes minutes to notice. The page's own connection notices in seconds.
    this.stopWatching = useConnection.subscribe(({ status }) => status !== 'connected' && this.restart());
    void this.connect();
  }

  send(message: string): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(message);
  }

  restart(): void {
    if (!this.socket) return;
    this.drop();
    setTimeout(() => void this.connect(), RETRY_MS);
  }

  close(): void {
    this.isClosed = true;
    this.stopWatching();
    this.drop();
  }

  private drop(): void {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = undefined;
  }

  private async connect(): Promise<void> {
    if (this.isClosed) return;
    try {
      const { ticket } = await this.listener.ticket();
      if (this.isClosed) return;
      this.retryMs = RETRY_MS;
      this.listener.onFailure(undefined);
      this.socket = openStream(ticket);
      this.socket.onopen = () => this.listener.onOpen();
      this.socket.onmessage = ({ data }) => this.listener.onMessage(data);
      this.socket.onclose = () => this.restart();
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code !== 'SHUTTING_DOWN') this.listener.onFailure(message);
      this.retryMs = Math.min(LONGEST_RETRY_MS, this.retryMs * 2);
      setTimeout(() => void this.connect(), this.retryMs);
    }
  }
}
