import type { BridgeMessage, FrameSignal } from '@protocol/access/plugin.ts';
import { currentTheme, tokenColor, watchTheme } from '@/_ui/index.ts';

const COLORS =
  `canvas panel surface raised inset hover pressed selected line line-strong fg muted faint accent on-accent
  accent-text danger warning success`.split(/\s+/);
/** The close code of a stream that the server ended in order, because the plugin changed. */
const NO_STATUS = 1005;

export function themeOfWorkbench(): Extract<BridgeMessage, { theme: unknown }>['theme'] {
  const style = getComputedStyle(document.documentElement);
  const tokens = [
    ...COLORS.map((name) => [name, tokenColor(name)]),
    ...['font-sans', 'font-mono'].map((name) => [name, style.getPropertyValue(`--${name}`)]),
  ];
  return { name: currentTheme(), tokens: Object.fromEntries(tokens) };
}

export interface LinkEvents {
  /** Without a reason, the plugin has changed and its tab is about to start afresh. */
  onEnd(reason?: string): void;
  onPalette(): void;
}

/**
 * Joins one document of a plugin's frame to its stream. The port goes to the first that greets, which is the entry
 * that the server sent, and to no other. What passes through is never read here.
 */
export class Link {
  private readonly channel = new MessageChannel();
  private readonly life = new AbortController();
  private wasHandedOut = false;
  private hasLoaded = false;

  constructor(
    private readonly socket: WebSocket,
    private readonly frame: HTMLIFrameElement,
    private readonly events: LinkEvents,
  ) {
    const { signal } = this.life;
    const { port1: port } = this.channel;
    port.onmessage = ({ data }) => (typeof data === 'string' ? socket.send(data) : this.leave());
    socket.addEventListener('message', ({ data }) => port.postMessage(data), { signal });
    const onClose = ({ code }: CloseEvent): void =>
      this.end(code === NO_STATUS ? undefined : 'Its connection to Berth was lost.');
    socket.addEventListener('close', onClose, { signal });
    addEventListener('message', (event) => this.hear(event), { signal });
    frame.addEventListener('load', () => this.noteLoad(), { signal });
    signal.addEventListener(
      'abort',
      watchTheme(() => this.post({ theme: themeOfWorkbench() })),
    );
  }

  post(message: BridgeMessage): void {
    this.channel.port1.postMessage(JSON.stringify(message));
  }

  close(): void {
    this.life.abort();
    this.channel.port1.close();
    this.socket.close();
  }

  private hear({ source, data }: MessageEvent<Partial<FrameSignal> | null>): void {
    const { contentWindow } = this.frame;
    if (!contentWindow || source !== contentWindow) return;
    if (data?.berthPlugin === 'palette' && document.activeElement === this.frame) this.events.onPalette();
    if (data?.berthPlugin !== 'hello') return;
    // An opaque origin cannot be named as the target.
    if (this.wasHandedOut) this.leave();
    else contentWindow.postMessage(null, '*', [this.channel.port2]);
    this.wasHandedOut = true;
  }

  private noteLoad(): void {
    if (this.hasLoaded) this.leave();
    this.hasLoaded = true;
  }

  private leave(): void {
    this.end('It left its page, which ends its access to Berth.');
  }

  private end(reason: string | undefined): void {
    this.close();
    this.events.onEnd(reason);
  }
}
