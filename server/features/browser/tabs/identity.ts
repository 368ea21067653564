import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { copyStart } from '../../../core/index.ts';
import { BLANK_URL } from '../../../protocol/browser/browser.ts';
import type { Browser } from '../browser.ts';
import source from '../page/identity.ts?script';
import { loadResource } from '../requests/resource.ts';
import { originOf } from './address.ts';
import type { LivePage } from './live-page.ts';
import { callInWorld, TAB_WORLD, World } from './world.ts';

const MAX_TITLE_CHARACTERS = 300;
const MAX_ICON_BYTES = 64 * 1024;
const Report = z.object({ title: z.string(), icon: z.string() });

/** What a page says of itself: its title, its icon, and whether it holds anything that unloading would lose. */
export class Identities {
  private readonly worlds = new WeakMap<LivePage, World>();
  /** Empty text stands for an icon that could not be had. */
  private readonly icons = new LRUCache<string, string>({ max: 100, ttl: 60_000 });
  private readonly wanted = new WeakMap<LivePage, string>();

  constructor(private readonly browser: Browser) {
    browser.attached.on((session) => {
      const { page } = session;
      if (!session.parent) this.follow(page);
      void this.worlds.get(page)?.install(session);
    });
    browser.pages.returned.on(({ page, top }) => {
      for (const context of this.worlds.get(page)?.contextsOf([page.main]) ?? [])
        void callInWorld(context, 'returnToPlace', top);
    });
    browser.tabs.changed.on(({ tab, before }) => {
      const hasLeft = originOf(tab.url) !== originOf(before.url) || (tab.url === BLANK_URL && before.url !== BLANK_URL);
      if (hasLeft) browser.tabs.update(tab.tabId, { favicon: null, title: '' });
    });
  }

  /** Whether it plays sound or video, or holds what someone has entered. */
  async isBusy(page: LivePage): Promise<boolean> {
    const contexts = this.worlds.get(page)?.contextsOf(page.sessions()) ?? [];
    const answers = await Promise.all(contexts.map((context) => callInWorld(context, 'isBusy')));
    return answers.some((answer) => answer?.value === true);
  }

  private follow(page: LivePage): void {
    this.worlds.set(page, this.worldFor(page, TAB_WORLD));
    if (!page.opener) return;
    // A popup's first page takes over the window of its blank one, and the worlds made for that fall silent.
    page.cdp.once('Page.domContentEventFired', () => {
      const world = this.worldFor(page, 'berthPopup');
      this.worlds.set(page, world);
      for (const session of page.sessions()) void world.install(session);
    });
  }

  private worldFor(page: LivePage, name: string): World {
    const world = new World(name, source);
    world.reported.on(({ message }) => {
      const report = Report.safeParse(message).data;
      const tab = this.browser.tabs.all.get(page.tabId);
      if (!report || !tab || !page.hasCommitted) return;
      this.browser.tabs.update(page.tabId, { title: tab.failure ? '' : copyStart(report.title, MAX_TITLE_CHARACTERS) });
      if (!tab.failure) void this.showIcon(page, report.icon, tab.url);
    });
    return world;
  }

  private async showIcon(page: LivePage, url: string, pageUrl: string): Promise<void> {
    this.wanted.set(page, url);
    const icon = url.startsWith('data:image/') ? url : (this.icons.get(url) ?? (await this.fetchIcon(page, url)));
    const tab = this.browser.tabs.all.get(page.tabId);
    if (this.wanted.get(page) !== url || originOf(tab?.url ?? '') !== originOf(pageUrl)) return;
    this.browser.tabs.update(page.tabId, { favicon: icon && icon.length < MAX_ICON_BYTES * 1.4 ? icon : null });
  }

  private async fetchIcon(page: LivePage, url: string): Promise<string> {
    const found = /^https?:/.test(url) ? await loadResource(page.main, url, MAX_ICON_BYTES) : undefined;
    const isImage = found && /^image\/[\w.+-]+$/.test(found.mimeType);
    const icon = isImage ? `data:${found.mimeType};base64,${found.bytes.toString('base64')}` : '';
    this.icons.set(url, icon);
    return icon;
  }
}
