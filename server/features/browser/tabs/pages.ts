import { type Dispose, Emitter } from '../../../core/index.ts';
import { BLANK_URL } from '../../../protocol/browser/browser.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { Engine, PageTarget } from '../host/engine.ts';
import type { Engines, Jar } from '../host/engines.ts';
import { ignore, LivePage, type SessionEvent } from './live-page.ts';
import { ASLEEP, type Tabs } from './tabs.ts';
import type { Trails } from './trails.ts';

/** How long a waking tab is given to load before it is handed over as it is. */
const RESTORE_MS = 5000;
/** A page with no opener is taken for the link that a tab asked to open within this time. */
const NEW_TAB_MS = 3000;

/** Which tabs have a page: it wakes them, and notices when a page or its browser is gone. */
export class Pages {
  /** Fires for each page and cross-origin frame before it runs a script. Commands sent at once apply in time. */
  readonly attached = new Emitter<SessionEvent>();
  /** A page closed itself. */
  readonly closedItself = new Emitter<string>();
  /** A tab is no longer held. */
  readonly released = new Emitter<void>();
  /** A page has loaded its tab's address again, and was this far down before. */
  readonly returned = new Emitter<{ page: LivePage; top: number }>();
  readonly live = new Map<string, LivePage>();
  private readonly waking = new Map<string, Promise<LivePage>>();
  private readonly holds = new Map<string, number>();

  constructor(
    private readonly tabs: Tabs,
    private readonly engines: Engines,
    private readonly trails: Trails,
  ) {
    engines.started.on((engine) => this.watch(engine));
  }

  /** The tab's page. A tab that had none returns to its address and place, unless `restore` is false. */
  wake(tabId: string, restore = true): Promise<LivePage> {
    const pending = this.waking.get(tabId);
    if (pending) return pending;
    const page = this.live.get(tabId);
    if (page) return Promise.resolve(page);
    const waking = this.open(tabId, restore).finally(() => {
      this.waking.delete(tabId);
      this.released.emit();
    });
    this.waking.set(tabId, waking);
    return waking;
  }

  /** Keeps a tab from being unloaded until the result is called. */
  hold(tabId: string): Dispose {
    const count = (change: number): void => {
      const holds = (this.holds.get(tabId) ?? 0) + change;
      if (holds > 0) this.holds.set(tabId, holds);
      else this.holds.delete(tabId);
      const page = this.live.get(tabId);
      if (page) page.usedAt = performance.now();
    };
    let isHeld = true;
    count(1);
    return () => {
      if (!isHeld) return;
      isHeld = false;
      count(-1);
      this.released.emit();
    };
  }

  isHeld(tabId: string): boolean {
    return this.holds.has(tabId) || this.waking.has(tabId);
  }

  byTarget(targetId: string | undefined): LivePage | undefined {
    return [...this.live.values()].find((page) => page.frameId === targetId);
  }

  /** The page that opened a new one. */
  openerOf(engine: Engine, { info }: PageTarget): LivePage | undefined {
    if (info.openerId) return this.byTarget(info.openerId);
    const asked = [...this.live.values()].filter(
      ({ jar, askedForTabAt }) =>
        jar.engine === engine &&
        (jar.browserContextId ?? info.browserContextId) === info.browserContextId &&
        performance.now() - askedForTabAt < NEW_TAB_MS,
    );
    return asked.sort((a, b) => b.askedForTabAt - a.askedForTabAt)[0];
  }

  /** Makes a Chromium page the tab's own. It is live at once; the promise tells when it is set up. */
  async adopt(tabId: string, jar: Jar, target: PageTarget): Promise<LivePage> {
    const page = new LivePage(tabId, jar, target, this.attached);
    if (target.info.canAccessOpener) page.opener = this.byTarget(target.info.openerId);
    this.live.set(tabId, page);
    this.tabs.update(tabId, { isAwake: true, failure: null });
    page.cdp.on('Inspector.targetCrashed', () => this.crash(page, 'The tab crashed.'));
    await page.prepare();
    page.signal.throwIfAborted();
    return page;
  }

  /** Closes the page and keeps the tab. Calls that are using it fail with `reason`. */
  async sleep(page: LivePage, reason: ToolError): Promise<void> {
    if (this.live.get(page.tabId) !== page) return;
    this.live.delete(page.tabId);
    page.end(reason);
    this.tabs.update(page.tabId, ASLEEP);
    await page.jar.engine.closePage(page.frameId);
  }

  crash(page: LivePage, detail: string): void {
    if (page.signal.aborted) return;
    void this.sleep(page, new ToolError('TOOL_FAILED', `${detail} The next call loads its address again.`));
    this.tabs.update(page.tabId, { failure: { kind: 'crashed', detail } });
    this.tabs.events.emit({ type: 'crashed', tabId: page.tabId });
  }

  private async open(tabId: string, restore: boolean): Promise<LivePage> {
    const { profileId, context, url } = this.tabs.get(tabId);
    this.tabs.update(tabId, { progress: 0.05 });
    const { jar, target } = await this.newTarget(profileId, context).catch((error: unknown) => {
      this.tabs.update(tabId, { progress: null, failure: { kind: 'no-browser', detail: messageOf(error) } });
      throw error;
    });
    if (!this.tabs.all.get(tabId)) await jar.engine.closePage(target.info.targetId);
    this.tabs.get(tabId);
    const top = this.tabs.scrollOf.get(tabId);
    this.tabs.scrollOf.delete(tabId);
    this.trails.reopen(tabId, restore);
    const page = await this.adopt(tabId, jar, target);
    if (url === BLANK_URL) this.tabs.update(tabId, { progress: null });
    else if (restore) await this.restore(page, url, top);
    return page;
  }

  private async newTarget(profileId: string, context: string | null): Promise<{ jar: Jar; target: PageTarget }> {
    const jar = await this.engines.jar(profileId, context);
    try {
      return { jar, target: await jar.engine.newPage(jar.browserContextId) };
    } catch (error) {
      // It had died, and that was not yet known. The limit on crashes ends the retries.
      if (!jar.engine.isRunning) return this.newTarget(profileId, context);
      throw error;
    }
  }

  private restore(page: LivePage, url: string, top: number | undefined): Promise<void> {
    return new Promise((resolve) => {
      setTimeout(resolve, RESTORE_MS).unref();
      page.signal.addEventListener('abort', () => resolve());
      const stop = this.tabs.events.on(({ type, tabId }) => {
        if (tabId !== page.tabId || (type !== 'loaded' && type !== 'dialog' && type !== 'closed')) return;
        stop();
        if (top) this.returned.emit({ page, top });
        resolve();
      });
      page.cdp.send('Page.navigate', { url }).catch(ignore);
    });
  }

  private watch(engine: Engine): void {
    engine.on('Target.targetDestroyed', ({ targetId }) => {
      const page = this.byTarget(targetId);
      if (page && !engine.isClosing) this.closedItself.emit(page.tabId);
    });
    engine.ended.on(({ wasAsked }) => {
      for (const page of [...this.live.values()]) {
        if (page.jar.engine !== engine) continue;
        const cause = wasAsked ? 'Chromium was stopped.' : 'Chromium ended unexpectedly.';
        void this.sleep(
          page,
          new ToolError('TOOL_FAILED', `${cause} The next call starts it and loads the tab again.`),
        );
      }
    });
  }
}
