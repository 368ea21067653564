import type { EditorEvent, EditorRequest } from '@protocol/files/editor.ts';
import { frameReader, toFrames } from '@protocol/files/editor-frames.ts';
import { ToolError } from '@protocol/result.ts';
import { call, openStream, useConnection } from '@/_client/index.ts';

/** One open file's end of the link. */
export interface Party {
  /** The link is up, for the first time or again: the file must be opened on it. */
  onConnect(): void;
  onDisconnect(): void;
  onEvent(event: EditorEvent): void;
}

const RETRY_MS = 500;
const links = new Map<string, Link>();
let lastId = 0;

/** A project's editor stream, kept up for as long as the page is connected. */
export class Link {
  private readonly parties = new Map<number, Party>();
  private socket: WebSocket | undefined;
  private isConnecting = false;

  constructor(private readonly projectId: string) {
    // Only the main connection has a heartbeat, and whatever cuts it cuts this one too.
    useConnection.subscribe(({ status }) => status !== 'connected' && this.drop());
  }

  static of(projectId: string): Link {
    const link = links.get(projectId) ?? new Link(projectId);
    links.set(projectId, link);
    void link.connect();
    return link;
  }

  get isUp(): boolean {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  /** Returns the party's id. If the link is already up, the party opens its file itself. */
  join(party: Party): number {
    this.parties.set(++lastId, party);
    return lastId;
  }

  leave(id: number): void {
    this.parties.delete(id);
    this.send({ type: 'close', id });
  }

  send(request: EditorRequest): void {
    if (this.isUp) for (const frame of toFrames(request)) this.socket?.send(frame);
  }

  private async connect(): Promise<void> {
    if (this.socket || this.isConnecting) return;
    this.isConnecting = true;
    try {
      this.adopt(openStream((await call('editor_attach', { projectId: this.projectId })).ticket));
    } catch (error) {
      if (error instanceof ToolError && error.code === 'NOT_FOUND') {
        for (const [id, party] of this.parties)
          party.onEvent({ type: 'failed', id, reason: 'other', message: error.message });
      } else {
        this.retry();
      }
    } finally {
      this.isConnecting = false;
    }
  }

  private adopt(socket: WebSocket): void {
    const read = frameReader();
    this.socket = socket;
    socket.onopen = () => {
      for (const party of this.parties.values()) party.onConnect();
    };
    socket.onmessage = ({ data }) => {
      const event = read(data) as EditorEvent | undefined;
      if (event) this.parties.get(event.id)?.onEvent(event);
    };
    socket.onclose = () => this.drop();
  }

  private drop(): void {
    if (!this.socket) return;
    Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = undefined;
    for (const party of this.parties.values()) party.onDisconnect();
    this.retry();
  }

  private retry(): void {
    setTimeout(() => this.parties.size > 0 && this.connect(), RETRY_MS);
  }
}
