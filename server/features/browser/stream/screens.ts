import type { WebSocket } from 'ws';
import type { Browser } from '../browser.ts';
import type { LivePage } from '../tabs/live-page.ts';
import { UNSEEN, type View } from './emulation.ts';
import { Screen } from './screen.ts';
import { Viewer } from './viewer.ts';

const HUNG_PROBE_MS = 2000;

/** Joins the panes that show a tab to whichever page that tab has. */
export class Screens {
  private readonly screens = new WeakMap<LivePage, Screen>();
  private readonly viewers = new Map<Viewer, string>();
  /** The size that each tab was last seen at. It keeps that while hidden. */
  private readonly views = new Map<string, View>();

  constructor(private readonly browser: Browser) {
    browser.attached.on((session) => {
      if (session.parent) this.screens.get(session.page)?.install(session);
      else this.adopt(session.page);
    });
    browser.tabs.changed.on(({ tab: { tabId, zoom, emulation }, before }) => {
      if (zoom !== before.zoom || emulation !== before.emulation) this.of(tabId)?.update({ zoom, emulation });
    });
    browser.events.on(({ type, tabId }) => type === 'closed' && this.views.delete(tabId));
  }

  of(tabId: string): Screen | undefined {
    const page = this.browser.pages.live.get(tabId);
    return page && this.screens.get(page);
  }

  isShown(tabId: string): boolean {
    return this.viewersOf(tabId).length > 0;
  }

  attach(tabId: string, socket: WebSocket): void {
    const { browser } = this;
    const viewer = new Viewer(socket);
    const release = browser.hold(tabId);
    const stopListening = browser.events.on(
      (event) => event.type === 'closed' && event.tabId === tabId && socket.close(),
    );
    viewer.resized.on((view) => {
      this.views.set(tabId, view);
      if (this.viewers.has(viewer)) return;
      this.viewers.set(viewer, tabId);
      viewer.show(this.of(tabId));
      this.wakeIfShown(tabId);
    });
    viewer.stalled.on(async (isStalled) => {
      const page = browser.pages.live.get(tabId);
      const isHung = isStalled && page !== undefined && (await browser.watchdog.isHung(page, HUNG_PROBE_MS));
      browser.tabs.update(tabId, { isHung });
    });
    socket.once('close', () => {
      this.viewers.delete(viewer);
      stopListening();
      release();
    });
  }

  private viewersOf(tabId: string): Viewer[] {
    return [...this.viewers].flatMap(([viewer, shown]) => (shown === tabId ? [viewer] : []));
  }

  private adopt(page: LivePage): void {
    const { tabId } = page;
    const { zoom, emulation } = this.browser.tab(tabId);
    const screen = new Screen(page, { view: this.views.get(tabId) ?? UNSEEN, zoom, emulation });
    this.screens.set(page, screen);
    for (const viewer of this.viewersOf(tabId)) viewer.show(screen);
    page.signal.addEventListener('abort', () => {
      for (const viewer of this.viewersOf(tabId)) viewer.show(undefined);
      setImmediate(() => this.wakeIfShown(tabId));
    });
  }

  /** A crashed tab waits for the user: loading it again would often crash it again. */
  private wakeIfShown(tabId: string): void {
    const tab = this.browser.tabs.all.get(tabId);
    if (tab && tab.failure?.kind !== 'crashed' && this.isShown(tabId))
      this.browser.inBackground(this.browser.page(tabId));
  }
}
