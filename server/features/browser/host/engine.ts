import { type CDPSession, Connection, type Protocol } from 'puppeteer-core';
import { Emitter, isAnyBusy, watchForHang } from '../../../core/index.ts';
import { BLANK_URL } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { HostedBrowser } from './host.ts';

const START_MS = 25_000;
/** The browser answers by itself, whatever its pages do. This is short enough to end a call within its time limit. */
const HUNG_MS = 20_000;

export interface PageTarget {
  /** Paused until it is sent `Runtime.runIfWaitingForDebugger`. */
  session: CDPSession;
  info: Protocol.Target.TargetInfo;
}

/** One running browser: its pages and its in-memory contexts. */
export class Engine {
  /** A page that Berth did not ask for. A listener takes it, or calls `dismiss`. */
  readonly appeared = new Emitter<PageTarget>();
  readonly ended = new Emitter<{ wasAsked: boolean }>();
  isRunning = true;
  private readonly unclaimed = new Map<string, PageTarget>();
  private readonly seen = new Set<string>();
  private creating = 0;
  isClosing = false;

  private constructor(
    readonly cdp: Connection,
    readonly hosted: HostedBrowser,
    readonly version: Protocol.Browser.GetVersionResponse,
  ) {
    const stopWatching = watchForHang({
      patienceMs: HUNG_MS,
      ping: () => cdp.send('Browser.getVersion'),
      isBusy: async () => hosted.pid !== undefined && isAnyBusy([hosted.pid]),
      onHang: () => hosted.abandon?.(),
    });
    const { onclose } = hosted.transport;
    hosted.transport.onclose = (): void => {
      if (!this.isRunning) return;
      this.isRunning = false;
      stopWatching();
      this.ended.emit({ wasAsked: this.isClosing });
      onclose?.();
    };
    this.on('Target.targetDestroyed', ({ targetId }) => this.seen.delete(targetId));
    this.on('Target.attachedToTarget', ({ sessionId, targetInfo: info }) => {
      const session = cdp.session(sessionId);
      // A second session on a page, as DevTools take, is no new page.
      if (!session || info.type !== 'page' || this.seen.has(info.targetId)) return;
      this.seen.add(info.targetId);
      if (info.openerId || this.creating === 0) this.appeared.emit({ session, info });
      else this.unclaimed.set(info.targetId, { session, info });
    });
  }

  static async start(hosted: HostedBrowser): Promise<Engine> {
    // Calls have no time limit of their own: each tool has one.
    const cdp = new Connection('', hosted.transport, 0, 0);
    const version = await cdp.send('Browser.getVersion', undefined, { timeout: START_MS }).catch(async () => {
      throw new ToolError('TOOL_FAILED', await hosted.explainFailure());
    });
    return new Engine(cdp, hosted, version);
  }

  /** Starts to report pages. */
  async watchPages(): Promise<void> {
    const filter = [{ type: 'page' }];
    await Promise.all([
      this.cdp.send('Target.setDiscoverTargets', { discover: true, filter }),
      this.cdp.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter }),
    ]);
  }

  /** Listens to an event of the browser as a whole. */
  readonly on: CDPSession['on'] = (event, handler) => (this.cdp as unknown as CDPSession).on(event, handler);

  async newPage(browserContextId: string | undefined): Promise<PageTarget> {
    this.creating++;
    try {
      const { targetId } = await this.cdp.send('Target.createTarget', {
        url: BLANK_URL,
        browserContextId,
        newWindow: true,
      });
      const target = this.unclaimed.get(targetId);
      if (!target) throw new ToolError('TOOL_FAILED', 'Chromium closed the new tab at once. Retry.');
      this.unclaimed.delete(targetId);
      return target;
    } finally {
      if (--this.creating === 0) {
        for (const target of this.unclaimed.values()) this.appeared.emit(target);
        this.unclaimed.clear();
      }
    }
  }

  /** Lets go of a page that is no tab of Berth's. */
  dismiss({ session, info }: PageTarget): void {
    session.send('Runtime.runIfWaitingForDebugger').catch(() => {});
    if (this.hosted.isShared) session.detach().catch(() => {});
    else void this.closePage(info.targetId);
  }

  async closePage(targetId: string): Promise<void> {
    await this.cdp.send('Target.closeTarget', { targetId }).catch(() => {});
  }

  async close(): Promise<void> {
    this.isClosing = true;
    if (!this.hosted.isShared) this.cdp.send('Browser.close').catch(() => {});
    await this.hosted.release();
  }
}
