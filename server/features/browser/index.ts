import type { Core } from '../../core/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { Browser } from './browser.ts';

export type { NewTab } from './browser.ts';
export { findChromium } from './host/find-chromium.ts';
export { logPosition } from './logs/bounded-log.ts';
export type { RequestDetails } from './logs/network-log.ts';
export { originOf, toUrl } from './tabs/address.ts';
export type { FrameSession, LivePage, SessionEvent } from './tabs/live-page.ts';
export type { PausedRequest, RequestGuard } from './tabs/requests.ts';
export type { TabEvent } from './tabs/tabs.ts';
export type { Browser };

export async function createBrowser(core: Core, { spaces }: { spaces: Spaces }) {
  const browser = new Browser(core, spaces);
  await Promise.all([browser.tabs.load(), browser.profiles.load()]);
  core.onShutdown(async () => {
    await browser.engines.close();
    await browser.tabs.flush();
    browser.downloads.deleteFiles();
  });
  return {
    service: browser,
    tools: {},
    topics: {
      tabs: browser.tabs.all,
      profiles: browser.profiles.all,
      downloads: browser.downloads.all,
      tabConsole: browser.console.topic,
      tabRequests: browser.network.log.topic,
    },
  };
}
