import * as z from 'zod';
import type { Core, Setting } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Browser } from '../browser.ts';
import type { Engine } from '../host/engine.ts';
import type { Identities } from './identity.ts';
import { ignore, type LivePage } from './live-page.ts';

const PROBE_MS = 1000;
/** A page that was too busy to answer is asked again after this long. */
const RETRY_MS = 10_000;

/** Keeps the number of pages within the limit, by unloading the background tabs that were used longest ago. */
export class Unloader {
  private readonly limit: Setting<number>;
  private turn: Promise<unknown> = Promise.resolve();
  private retry: NodeJS.Timeout | undefined;

  constructor(
    core: Core,
    private readonly browser: Browser,
    private readonly identities: Identities,
  ) {
    this.limit = core.settings.define('browser.maxLoadedTabs', {
      title: 'Loaded tabs',
      description: 'Past this number, background tabs are unloaded, and load again when you return to them.',
      schema: z.int().min(1).max(100),
      default: 8,
    });
    browser.engines.guestSteps.push(async () =>
      Promise.all((await browser.engines.running()).map((engine) => this.vacate(engine))),
    );
    this.limit.changed.on(() => this.review());
    browser.pages.released.on(() => this.review());
    browser.tabs.changed.on(({ tab, before }) => tab.isAwake !== before.isAwake && this.review());
  }

  /** Unloads a tab now, unless that would lose something. */
  async unload(page: LivePage): Promise<boolean> {
    if (this.isNeeded(page)) return false;
    if (!(await page.responds(PROBE_MS)) || !(await this.notePlace(page))) {
      clearTimeout(this.retry);
      this.retry = setTimeout(() => this.review(), RETRY_MS).unref();
      return false;
    }
    if ((await this.identities.isBusy(page)) || this.isNeeded(page)) return false;
    await this.browser.pages.sleep(page, new ToolError('TOOL_FAILED', 'The tab was unloaded. Retry.'));
    return true;
  }

  /** Remembers where the page is scrolled to, for when the tab wakes again. Resolves to whether it could. */
  async notePlace({ cdp, tabId }: LivePage): Promise<boolean> {
    const metrics = await cdp.send('Page.getLayoutMetrics', undefined, { timeout: PROBE_MS }).catch(ignore);
    if (!metrics || !this.browser.tabs.all.get(tabId)) return false;
    this.browser.tabs.scrollOf.set(tabId, Math.round(metrics.cssVisualViewport.pageY));
    await this.browser.tabs.save(tabId);
    return true;
  }

  /** Stops a browser, so that its tabs wake on another host, unless that would lose something in one of them. */
  private async vacate(engine: Engine): Promise<void> {
    const pages = (): LivePage[] => [...this.browser.pages.live.values()].filter(({ jar }) => jar.engine === engine);
    const isInUse = (page: LivePage): boolean => page.calls > 0 || page.jar.context !== null || this.isAtWork(page);
    const canMove = async (page: LivePage): Promise<boolean> => {
      if (isInUse(page) || !(await page.responds(PROBE_MS)) || (await this.identities.isBusy(page))) return false;
      return this.notePlace(page);
    };
    if ((await Promise.all(pages().map(canMove))).every(Boolean) && !pages().some(isInUse)) await engine.close();
  }

  private review(): void {
    const { pages } = this.browser;
    if (pages.live.size <= this.limit.get()) return;
    this.turn = this.turn.then(async () => {
      for (const page of [...pages.live.values()].sort((a, b) => a.usedAt - b.usedAt))
        if (pages.live.size > this.limit.get()) await this.unload(page).catch(ignore);
    });
  }

  private isNeeded(page: LivePage): boolean {
    return this.browser.pages.isHeld(page.tabId) || this.isAtWork(page);
  }

  private isAtWork({ tabId, isNavigating }: LivePage): boolean {
    const { tabs, pages, downloads } = this.browser;
    const tab = tabs.all.get(tabId);
    if (!tab || isNavigating || tab.dialog || tab.fileChooser || tab.signIn) return true;
    // A popup and its opener talk to each other, and neither could find the other again.
    const isLinked = [...pages.live.values()].some((page) => page.opener?.tabId === tabId);
    const isPopup = pages.live.get(tabId)?.opener?.signal.aborted === false;
    const isDownloading = downloads.all.values().some((each) => each.tabId === tabId && each.state === 'running');
    return isLinked || isPopup || isDownloading || tab.recordedSteps !== null;
  }
}
