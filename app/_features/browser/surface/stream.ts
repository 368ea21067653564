import type { PaneMessage, PlacedNotice } from '@protocol/browser/browser-stream.ts';
import { MAX_STREAM_MESSAGE_BYTES } from '@protocol/limits.ts';
import { failureOf } from '@protocol/result.ts';
import { call, openStream } from '@/_client/index.ts';
import { formatBytes, toast } from '@/_ui/index.ts';

export type Send = (message: PaneMessage) => void;

export interface StreamListener {
  onOpen(): void;
  onFrame(frame: ArrayBuffer): void;
  onNotice(notice: PlacedNotice): void;
  onFailure(message: string): void;
}

const RECONNECT_MS = 500;

/** A pane's stream, which reconnects until it is closed. */
export class Stream {
  private socket: WebSocket | undefined;
  private readonly life = new AbortController();

  constructor(
    private readonly tool: 'tab_attach' | 'tab_attach_devtools',
    private readonly tabId: string,
    private readonly listener: StreamListener,
  ) {
    void this.connect();
  }

  /** Input from while the link is down is dropped: replayed later, it would land on another page. */
  readonly send: Send = (message) => {
    const json = JSON.stringify(message);
    if (json.length * 3 > MAX_STREAM_MESSAGE_BYTES && new Blob([json]).size > MAX_STREAM_MESSAGE_BYTES) {
      const description = `A page takes up to ${formatBytes(MAX_STREAM_MESSAGE_BYTES)} at once. Drop it on the page as a file.`;
      toast('That is too large to paste', { tone: 'warning', description });
    } else if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(json);
  };

  close(): void {
    this.life.abort();
    this.socket?.close();
  }

  private async connect(): Promise<void> {
    const { signal } = this.life;
    if (signal.aborted) return;
    try {
      const { ticket } = await call(this.tool, { tabId: this.tabId }, { signal });
      if (!signal.aborted) this.listen(openStream(ticket));
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code === 'SHUTTING_DOWN' || code === 'PROTOCOL_ERROR') setTimeout(() => this.connect(), RECONNECT_MS);
      else if (!signal.aborted) this.listener.onFailure(message);
    }
  }

  private listen(socket: WebSocket): void {
    this.socket = socket;
    socket.onopen = (): void => this.listener.onOpen();
    socket.onclose = (): void => void setTimeout(() => this.connect(), RECONNECT_MS);
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>): void => {
      if (typeof data === 'string') this.listener.onNotice(JSON.parse(data));
      else {
        this.send({ type: 'ack' });
        this.listener.onFrame(data);
      }
    };
  }
}
