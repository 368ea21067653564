import type { Core } from '../../core/index.ts';
import { BROWSER_PANE } from '../../protocol/browser/browser.ts';
import type { Processes } from '../process/index.ts';
import type { Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { Browser } from './browser.ts';
import { DevTools } from './develop/devtools.ts';
import { Recorder } from './develop/recorder.ts';
import { Sources } from './develop/sources.ts';
import { stopping } from './host/engines.ts';
import { History } from './profiles/history.ts';
import { Sites } from './profiles/sites.ts';
import { Screens } from './stream/screens.ts';
import { Identities } from './tabs/identity.ts';
import { retryRefusedTabs } from './tabs/retries.ts';
import { Unloader } from './tabs/unloader.ts';
import { developTools } from './tools/develop.ts';
import { downloadTools } from './tools/downloads.ts';
import { profileTools, siteTools } from './tools/profiles.ts';
import { promptTools } from './tools/prompts.ts';
import { tabTools } from './tools/tabs.ts';

export type { NewTab } from './browser.ts';
export type { Engine } from './host/engine.ts';

export type { BrowserHost, HostedBrowser } from './host/host.ts';
export { logPosition } from './logs/bounded-log.ts';
export type { PausedRequest } from './requests/requests.ts';
export { isLocalHost, originOf, toUrl } from './tabs/address.ts';
export type { LivePage, SessionEvent } from './tabs/live-page.ts';
export type { TabEvent } from './tabs/tabs.ts';
export { TAB_WORLD } from './tabs/world.ts';
export type { Browser };

/** The browser's version, or why it will not start and what fixes that. */
export async function tryChromium(): Promise<{ version: string } | { problem: string }> {
  return (await import('./host/status.ts')).tryChromium();
}

export async function createBrowser(
  core: Core,
  { spaces, projects, processes }: { spaces: Spaces; projects: Projects; processes: Processes },
) {
  const browser = new Browser(core, spaces);
  const { tabs, pages, uploads } = browser;
  await Promise.all([tabs.load(), browser.profiles.load()]);
  const screens = new Screens(browser);
  const history = new History(core, tabs);
  const sites = new Sites(core, tabs, browser.engines);
  const unloader = new Unloader(core, browser, new Identities(browser));
  const devtools = new DevTools(browser, spaces);
  retryRefusedTabs(browser, (tabId) => screens.isShown(tabId));

  spaces.paneClosed.on(({ kind, key }) => {
    const tab = kind === BROWSER_PANE ? tabs.all.get(key) : undefined;
    if (tab && !tab.pinned) browser.inBackground(browser.close(key));
  });
  spaces.spaceClosed.on(({ spaceId }) => {
    for (const { tabId } of tabs.all.values(spaceId)) browser.inBackground(browser.close(tabId));
  });
  core.onShutdown(async () => {
    await Promise.all([...pages.live.values()].map((page) => unloader.notePlace(page)));
    // A Chromium elsewhere outlives Berth, and would keep its pages.
    await Promise.all(
      [...pages.live.values()].map((page) => page.jar.engine.hosted.isShared && pages.sleep(page, stopping())),
    );
    await browser.engines.close();
    await Promise.all([tabs.flush(), history.flush()]);
    browser.downloads.deleteFiles();
    uploads.deleteFiles();
  });

  return {
    service: browser,
    tools: {
      ...tabTools(core, browser, screens),
      ...promptTools(browser, projects, uploads),
      ...profileTools(core, browser, spaces),
      ...siteTools(browser, history, sites),
      ...downloadTools(core, browser.downloads, projects),
      ...developTools(core, browser, {
        screens,
        devtools,
        sources: new Sources(projects, processes),
        recorder: new Recorder(browser),
      }),
    },
    topics: {
      tabs: tabs.all,
      profiles: browser.profiles.all,
      downloads: browser.downloads.all,
      tabConsole: browser.console.topic,
      tabRequests: browser.network.log.topic,
    },
  };
}
