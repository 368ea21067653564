import { ToolError } from '../../../protocol/result.ts';
import { ignore, type LivePage } from './live-page.ts';
import type { Pages } from './pages.ts';
import type { Tabs } from './tabs.ts';

/** A page whose main thread has not answered for this long is hung. */
export const HUNG_MS = 10_000;
const CHECK_EVERY_MS = 1000;
/** What a page is given to answer once its call has run out of time, or its script has been stopped. */
const SHORT_PROBE_MS = 1500;

/** Notices a page that a script has hung, and frees it. */
export class Watchdog {
  private readonly recoveries = new Map<string, Promise<unknown>>();

  constructor(
    private readonly tabs: Tabs,
    private readonly pages: Pages,
  ) {}

  /** Settles when any recovery of this tab has ended. */
  recovery(tabId: string): Promise<unknown> | undefined {
    return this.recoveries.get(tabId);
  }

  /** Runs `work`, and fails with the cause as soon as the page is gone or hung. */
  guard<Value>(page: LivePage, signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
    let timer: NodeJS.Timeout | undefined;
    let isOver = false;
    let stopListening = (): void => {};
    return new Promise<Value>((resolve, reject) => {
      const onGone = (): void => reject(page.signal.reason);
      const onAbort = (): void => {
        this.track(page, this.freeIfHung(page));
        reject(signal.reason);
      };
      const check = async (): Promise<void> => {
        const isHung = await this.isHung(page, HUNG_MS);
        if (isOver) return;
        if (!isHung) timer = setTimeout(check, CHECK_EVERY_MS);
        else {
          const cause = `The page stopped responding for ${HUNG_MS / 1000} s, so its script was ended. Look at it again, or reload it.`;
          reject(new ToolError('TIMEOUT', cause));
          this.track(page, this.free(page));
        }
      };
      page.signal.addEventListener('abort', onGone);
      signal.addEventListener('abort', onAbort);
      stopListening = (): void => {
        page.signal.removeEventListener('abort', onGone);
        signal.removeEventListener('abort', onAbort);
      };
      timer = setTimeout(check, CHECK_EVERY_MS);
      // A command fails a moment before the event that says why its page went.
      work().then(resolve, (error: unknown) => (isFromClosing(error) ? setTimeout(reject, 200, error) : reject(error)));
    }).finally(() => {
      isOver = true;
      clearTimeout(timer);
      stopListening();
    });
  }

  async isHung(page: LivePage, patienceMs: number): Promise<boolean> {
    const isExcused = (): boolean => page.isNavigating || Boolean(this.tabs.all.get(page.tabId)?.dialog);
    return !isExcused() && !(await page.responds(patienceMs)) && !isExcused();
  }

  async freeIfHung(page: LivePage): Promise<void> {
    if (await this.isHung(page, SHORT_PROBE_MS)) await this.free(page);
  }

  /** Ends the running script. A page that hangs again at once is closed, and loads afresh on its next use. */
  async free(page: LivePage): Promise<void> {
    await page.cdp.send('Runtime.terminateExecution', undefined, { timeout: SHORT_PROBE_MS }).catch(ignore);
    if (await page.responds(SHORT_PROBE_MS)) this.tabs.update(page.tabId, { isHung: false });
    else this.pages.crash(page, 'The page stopped responding, and was closed.');
  }

  private track({ tabId }: LivePage, recovery: Promise<unknown>): void {
    this.recoveries.set(tabId, recovery);
    void recovery.finally(() => this.recoveries.get(tabId) === recovery && this.recoveries.delete(tabId));
  }
}

function isFromClosing(error: unknown): boolean {
  return error instanceof Error && /Target (closed|crashed)|Session closed|Connection closed/.test(error.message);
}
