import type { Protocol } from 'puppeteer-core';
import type { Dispose } from '../../../core/index.ts';
import { ignore, type LivePage } from '../tabs/live-page.ts';
import type { Link, Picture } from './link.ts';

/** From the best to the leanest. Each is about two thirds of the bytes of the one before, or less. */
const LEVELS = [
  { quality: 70, size: 1 },
  { quality: 45, size: 1 },
  { quality: 40, size: 0.75 },
  { quality: 35, size: 0.5 },
] as const;
/** A frame that takes longer than this to send calls for a leaner level, and one much quicker for a better. */
const SLOW_FRAME_MS = 80;
const QUICK_FRAME_MS = 25;
const SAMPLES_TO_CHANGE = 4;
/** How long a page must stand still, and be left alone, to get its sharp picture. */
const REST_MS = 350;

export interface Viewport {
  width: number;
  height: number;
  /** Screen pixels for each of the page's. */
  zoom: number;
}

/** A page's picture, for the panes that show it: fast frames while it moves, and a sharp one at rest. */
export class Cast {
  /** A mobile page that is wider than its screen is drawn smaller than 1. */
  pageScale = 1;
  private readonly links = new Set<Link>();
  private level = 0;
  private trend = 0;
  private last: { data: string; picture: Picture } | undefined;
  private isSharp = false;
  private readonly rest = setTimeout(() => void this.sharpen(), REST_MS).unref();

  constructor(
    private readonly page: LivePage,
    private viewport: Viewport,
  ) {
    page.cdp.on('Page.screencastFrame', (frame) => this.receive(frame));
    // A navigation into another process, or one that was under way, can end or refuse the screencast.
    page.cdp.on('Page.frameNavigated', ({ frame }) => void (frame.parentId || this.last || this.restart()));
  }

  add(link: Link): Dispose {
    this.links.add(link);
    const stopMeasuring = link.measured.on(() => this.adapt());
    if (this.links.size === 1) this.restart();
    else if (this.last) this.publish(this.last.picture);
    return () => {
      stopMeasuring();
      this.links.delete(link);
      if (this.links.size > 0) return;
      this.last = undefined;
      this.page.cdp.send('Page.stopScreencast').catch(ignore);
    };
  }

  resize(viewport: Viewport): void {
    this.viewport = viewport;
    this.restart();
  }

  /** Puts the sharp picture off: pointer input must wait while one is taken. */
  touch(): void {
    this.rest.refresh();
  }

  private restart(): void {
    if (this.links.size === 0) return;
    const { quality, size } = LEVELS[this.level] ?? LEVELS[0];
    const { width, height, zoom } = this.viewport;
    const scale = size * Math.min(1, zoom);
    const bounds = { maxWidth: Math.ceil(width * scale), maxHeight: Math.ceil(height * scale) };
    this.page.cdp.send('Page.stopScreencast').catch(ignore);
    this.page.cdp.send('Page.startScreencast', { format: 'jpeg', quality, ...bounds }).catch(ignore);
    this.isSharp = false;
    this.touch();
  }

  private receive({ data, sessionId, metadata }: Protocol.Page.ScreencastFrameEvent): void {
    this.page.cdp.send('Page.screencastFrameAck', { sessionId }).catch(ignore);
    const { width, height } = this.viewport;
    // Taking a screenshot resizes the view for a moment, and has the same picture drawn again.
    if (Math.abs(metadata.deviceWidth - width) > 1 || Math.abs(metadata.deviceHeight - height) > 1) return;
    if (data === this.last?.data || this.links.size === 0) return;
    this.pageScale = metadata.pageScaleFactor;
    this.last = { data, picture: { bytes: Buffer.from(data, 'base64'), width, height } };
    this.publish(this.last.picture);
  }

  private publish(picture: Picture): void {
    this.isSharp = false;
    for (const link of this.links) link.offerFast(picture);
    this.touch();
  }

  private slowestMs(): number {
    return Math.max(...[...this.links].map((link) => link.msToSend(this.last?.picture.bytes.length ?? 0)));
  }

  private adapt(): void {
    if (this.isSharp) return;
    const ms = this.slowestMs();
    const direction = ms > SLOW_FRAME_MS ? 1 : ms < QUICK_FRAME_MS ? -1 : 0;
    // The slower the frame, the more it counts: a very slow link gives few samples.
    const weight = direction > 0 ? Math.floor(ms / SLOW_FRAME_MS) : direction;
    this.trend = Math.sign(this.trend) === direction ? this.trend + weight : weight;
    if (Math.abs(this.trend) < SAMPLES_TO_CHANGE || !LEVELS[this.level + direction]) return;
    this.level += direction;
    this.trend = 0;
    this.restart();
  }

  private async sharpen(): Promise<void> {
    const { page, last, viewport } = this;
    if (this.links.size === 0 || this.isSharp || page.signal.aborted) return;
    if (!page.isIdle()) return this.touch();
    const isQuick = this.slowestMs() < QUICK_FRAME_MS;
    const format = isQuick ? { format: 'png' as const } : { format: 'jpeg' as const, quality: 80 };
    const shot = await page.screenshot({ ...format, optimizeForSpeed: true }).catch(ignore);
    if (!shot || last !== this.last || viewport !== this.viewport) return;
    this.isSharp = true;
    const picture = { bytes: Buffer.from(shot, 'base64'), width: viewport.width, height: viewport.height };
    for (const link of this.links) link.offerSharp(picture);
  }
}
