import type { WebSocket } from 'ws';
import type { ScreenMessage } from '../../protocol/processes/terminal.ts';
import type { Screen } from './screen.ts';

/** A window with this much output unparsed has fallen behind. */
const MAX_UNDRAWN_BYTES = 256 * 1024;
/** Output beyond this within the span is a flood that nobody can read. */
const FLOOD_CHARACTERS = 256 * 1024;
const FLOOD_SPAN_MS = 250;
const FRAME_MS = 50;
/** A flood is over after this many frames with less than this much output each. */
const CALM_FRAMES = 4;
const CALM_CHARACTERS = 8 * 1024;

/**
 * Keeps one window's copy of a screen up to date. It gets every byte while it keeps up. In a flood or on a slow link it
 * gets pictures of the screen, as fast as it draws them, and then the scrollback. So no window ever holds up the
 * program, and nothing queues between Ctrl+C and its effect.
 */
export class Viewer {
  private batch = '';
  private undrawnBytes = 0;
  private unshownScreens = 0;
  private spanStartedAt = 0;
  private recentCharacters = 0;
  private calmFrames = 0;
  private isStale = false;
  /** Set while the window gets pictures. */
  private frames: NodeJS.Timeout | undefined;

  constructor(
    private readonly socket: WebSocket,
    private readonly screen: Screen,
  ) {
    const stops = [
      screen.output.on((text) => this.pass(text)),
      screen.resized.on((size) => this.send({ type: 'size', ...size })),
      () => clearInterval(this.frames),
    ];
    socket.once('close', () => {
      for (const stop of stops) stop();
    });
    this.sendScreen(screen.scrollback);
  }

  noteDrawn(bytes: number): void {
    this.undrawnBytes -= bytes;
  }

  noteShown(): void {
    this.unshownScreens--;
  }

  send(message: ScreenMessage): void {
    this.flush();
    this.socket.send(JSON.stringify(message));
  }

  private pass(text: string): void {
    if (!this.frames && performance.now() - this.spanStartedAt > FLOOD_SPAN_MS) {
      this.spanStartedAt = performance.now();
      this.recentCharacters = 0;
    }
    this.recentCharacters += text.length;
    if (this.frames || this.recentCharacters > FLOOD_CHARACTERS || this.undrawnBytes > MAX_UNDRAWN_BYTES) {
      this.isStale = true;
      this.frames ??= setInterval(() => this.sendFrame(), FRAME_MS);
      return;
    }
    if (!this.batch) queueMicrotask(() => this.flush());
    this.batch += text;
  }

  private flush(): void {
    if (!this.batch) return;
    const bytes = Buffer.from(this.batch);
    this.batch = '';
    this.undrawnBytes += bytes.length;
    this.socket.send(bytes);
  }

  private sendFrame(): void {
    this.calmFrames = this.recentCharacters < CALM_CHARACTERS ? this.calmFrames + 1 : 0;
    this.recentCharacters = 0;
    if (this.unshownScreens > 0) return;
    if (this.calmFrames >= CALM_FRAMES) {
      clearInterval(this.frames);
      this.frames = undefined;
      this.calmFrames = 0;
      this.sendScreen(this.screen.scrollback);
    } else if (this.isStale) this.sendScreen(0);
  }

  private sendScreen(lines: number): void {
    const { size, scrollback } = this.screen;
    this.isStale = false;
    this.unshownScreens++;
    this.send({ type: 'screen', ...size, scrollback, data: this.screen.snapshot(lines) });
  }
}
