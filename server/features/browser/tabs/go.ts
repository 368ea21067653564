import type { Tab } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Browser } from '../browser.ts';

export const GO_ACTIONS = [
  'back',
  'forward',
  'reload',
  'hard-reload',
  'stop',
  'end-script',
  'trust-certificate',
] as const;

/** What the buttons around a page do. None waits for the page that it leads to. */
export async function go(browser: Browser, tab: Tab, action: (typeof GO_ACTIONS)[number]): Promise<void> {
  browser.engines.forgiveCrashes();
  const page = await browser.page(tab.tabId);
  const { cdp } = page;
  if (action === 'stop') return cdp.send('Page.stopLoading');
  if (action === 'end-script') return browser.watchdog.free(page);
  if (action === 'trust-certificate') {
    if (tab.failure?.kind !== 'certificate') throw new ToolError('CONFLICT', 'This tab shows no certificate error.');
    // The button on Chromium's own warning, so the exception is for this host and this certificate alone.
    return void (await cdp.send('Runtime.evaluate', { expression: 'certificateErrorPageController.proceed()' }));
  }
  if (tab.dialog) await browser.answerDialog(tab.tabId, false);
  await browser.watchdog.freeIfHung(page);
  if (action === 'back' || action === 'forward') {
    await (await browser.trails.neighbour(page, action === 'back' ? -1 : 1))?.go();
  } else if (tab.isAwake) browser.inBackground(cdp.send('Page.reload', { ignoreCache: action === 'hard-reload' }));
}
