import type { CDPSession, Protocol } from 'puppeteer-core';
import { Emitter } from '../../../core/index.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { LivePage } from '../../browser/index.ts';
import { isForwarded } from './cdp-methods.ts';

/** Frames with no address of their own belong to the document that made them. */
const isInherited = ({ url, parentId }: Protocol.Page.Frame): boolean =>
  parentId !== undefined && !/^(blob:)?https?:/.test(url);
const originOf = (url: string): string => URL.parse(url)?.origin ?? url;

function framesOf({ frame, childFrames = [] }: Protocol.Page.FrameTree): Protocol.Page.Frame[] {
  return [frame, ...childFrames.flatMap(framesOf)];
}

/**
 * A CDP session of a plugin's own on one document, so that what it enables or draws ends with it. It ends as soon as
 * the page navigates or gains a frame of a new origin. Chromium reports that before anything of the new document.
 */
export class Inspection {
  readonly events = new Emitter<{ method: string; params: unknown }>();
  private readonly life = new AbortController();
  readonly signal = this.life.signal;
  /** The addresses of the documents that its commands can reach, one for each origin. */
  urls: string[] = [];

  private constructor(private readonly cdp: CDPSession) {}

  static async start(page: LivePage): Promise<Inspection> {
    const { cdp: browser } = page.jar.engine;
    const { sessionId } = await browser.send('Target.attachToTarget', { targetId: page.frameId, flatten: true });
    const cdp = browser.session(sessionId);
    if (!cdp) throw new ToolError('NOT_FOUND', 'The tab was closed.');
    const inspection = new Inspection(cdp);
    page.signal.addEventListener('abort', () => inspection.end(), { signal: inspection.signal });
    await inspection.follow().catch((error: unknown) => {
      inspection.end();
      throw error;
    });
    return inspection;
  }

  async send(method: string, params: object): Promise<unknown> {
    this.signal.throwIfAborted();
    return this.cdp
      .send(method as never, params as never)
      .catch((error: unknown) => {
        throw new ToolError('TOOL_FAILED', messageOf(error));
      })
      .finally(() => this.signal.throwIfAborted());
  }

  end(): void {
    if (this.signal.aborted) return;
    this.life.abort(new ToolError('CONFLICT', 'The page changed or the tab was released. Send the command again.'));
    this.cdp.detach().catch(() => {});
  }

  private async follow(): Promise<void> {
    const { cdp } = this;
    cdp.on('Page.frameNavigated', ({ frame }) => {
      const isKnown = isInherited(frame) || this.urls.some((url) => originOf(url) === originOf(frame.url));
      if (!frame.parentId || !isKnown) this.end();
    });
    cdp.on('*', (method: unknown, params?: unknown) => {
      if (typeof method === 'string' && isForwarded(method) && !this.signal.aborted)
        this.events.emit({ method, params });
    });
    const [, { frameTree }] = await Promise.all([cdp.send('Page.enable'), cdp.send('Page.getFrameTree')]);
    const urls = framesOf(frameTree).flatMap((frame) => (isInherited(frame) ? [] : [frame.url]));
    this.urls = [...new Map(urls.map((url) => [originOf(url), url])).values()];
  }
}
