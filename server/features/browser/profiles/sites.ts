import type { Protocol } from 'puppeteer-core';
import type { Core } from '../../../core/index.ts';
import { SITE_PERMISSIONS, type SitePermission, type Tab } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Engines, Jar } from '../host/engines.ts';
import { originOf } from '../tabs/address.ts';
import { ignore } from '../tabs/live-page.ts';
import type { Tabs } from '../tabs/tabs.ts';

export interface SiteSettings {
  zoom: number;
  allowed: SitePermission[];
}

const DEFAULTS: SiteSettings = { zoom: 1, allowed: [] };

type JarName = Pick<Tab, 'profileId' | 'context'>;

function keyOf({ profileId, context }: JarName): string {
  return `${profileId} ${context ?? ''}`;
}

/** The zoom and the permissions of each site, by profile. Those of an in-memory context end with it. */
export class Sites {
  private readonly known = new Map<string, Map<string, SiteSettings>>();

  constructor(
    private readonly core: Core,
    private readonly tabs: Tabs,
    private readonly engines: Engines,
  ) {
    engines.jarSteps.push((jar) => this.prepare(jar));
    engines.discarded.on((jar) => this.known.delete(keyOf(jar)));
    tabs.changed.on(({ tab, before }) => (tab.url !== before.url || tab.isAwake !== before.isAwake) && this.zoom(tab));
  }

  async get(tab: Tab): Promise<SiteSettings> {
    return (await this.load(tab)).get(originOf(tab.url)) ?? DEFAULTS;
  }

  async set(tab: Tab, changes: Partial<SiteSettings>): Promise<void> {
    const origin = originOf(tab.url);
    if (origin === 'null') {
      if (changes.allowed)
        throw new ToolError('CONFLICT', 'This page is on no site, so nothing can be allowed for it.');
      return this.tabs.update(tab.tabId, changes);
    }
    const sites = await this.load(tab);
    const settings = { ...(sites.get(origin) ?? DEFAULTS), ...changes };
    sites.set(origin, settings);
    for (const each of this.tabs.all.values()) if (originOf(each.url) === origin) this.zoom(each);
    const jar = (await this.engines.openJars()).find((each) => keyOf(each) === keyOf(tab));
    if (jar && changes.allowed) await this.permit(jar, origin, settings.allowed);
    if (tab.context !== null) return;
    const site = { profileId: tab.profileId, origin };
    const update = { zoom: settings.zoom, allowed: JSON.stringify(settings.allowed) };
    await this.core.db.browserSite.upsert({
      where: { profileId_origin: site },
      create: { ...site, ...update },
      update,
    });
  }

  private zoom(tab: Tab): void {
    const { zoom } = this.known.get(keyOf(tab))?.get(originOf(tab.url)) ?? DEFAULTS;
    this.tabs.update(tab.tabId, { zoom });
  }

  private async load(jar: JarName): Promise<Map<string, SiteSettings>> {
    const { profileId, context } = jar;
    const isStored = context === null && !this.known.has(keyOf(jar));
    const rows = isStored ? await this.core.db.browserSite.findMany({ where: { profileId } }) : [];
    const stored = rows.map(({ origin, zoom, allowed }) => [origin, { zoom, allowed: JSON.parse(allowed) }] as const);
    const sites = this.known.get(keyOf(jar)) ?? new Map<string, SiteSettings>(stored);
    this.known.set(keyOf(jar), sites);
    return sites;
  }

  private async prepare(jar: Jar): Promise<void> {
    const sites = [...(await this.load(jar))].filter(([, { allowed }]) => allowed.length > 0);
    // Someone else's own profile keeps the answers that its owner gave.
    if (!jar.engine.hosted.isShared || jar.browserContextId) await this.permit(jar, undefined, []);
    await Promise.all(sites.map(([origin, { allowed }]) => this.permit(jar, origin, allowed)));
  }

  private async permit(
    { engine, browserContextId }: Jar,
    origin: string | undefined,
    allowed: string[],
  ): Promise<void> {
    const set = (name: string): Promise<unknown> => {
      const setting: Protocol.Browser.PermissionSetting = allowed.includes(name) ? 'granted' : 'denied';
      return engine.cdp.send('Browser.setPermission', { permission: { name }, setting, origin, browserContextId });
    };
    await Promise.all(SITE_PERMISSIONS.map((name) => set(name).catch(ignore)));
  }
}
