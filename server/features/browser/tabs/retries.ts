import { once } from 'node:events';
import { connect } from 'node:net';
import type { Browser } from '../browser.ts';
import { isLocalHost } from './address.ts';
import { ignore } from './live-page.ts';

const RETRY_MS = 500;

async function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.endsWith('.localhost') ? 'localhost' : hostname.replace(/^\[|\]$/g, '');
  const socket = connect({ host, port: Number(port) || (protocol === 'https:' ? 443 : 80), autoSelectFamily: true });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(RETRY_MS * 4) });
    return true;
  } catch {
    return false;
  } finally {
    socket.on('error', ignore).destroy();
  }
}

/** Loads a tab that a local server refused again, once that listens, for as long as someone looks at the tab. */
export function retryRefusedTabs(browser: Browser, isShown: (tabId: string) => boolean): void {
  const waiting = new Set<string>();
  const refusedUrl = (tabId: string): URL | undefined => {
    const tab = browser.tabs.all.get(tabId);
    const url = tab?.failure?.kind === 'refused' && tab.isAwake ? URL.parse(tab.url) : null;
    return url && isLocalHost(url.hostname) ? url : undefined;
  };
  const retry = async (tabId: string): Promise<void> => {
    const url = refusedUrl(tabId);
    const page = browser.pages.live.get(tabId);
    if (!url || !page) return void waiting.delete(tabId);
    const isWorthIt = isShown(tabId) && (page.jar.engine.hosted.isShared || (await isListening(url)));
    if (isWorthIt && page.isIdle() && refusedUrl(tabId)?.href === url.href)
      await page.cdp.send('Page.navigate', { url: url.href }).catch(ignore);
    setTimeout(retry, isWorthIt ? RETRY_MS * 3 : RETRY_MS, tabId).unref();
  };
  browser.events.on(({ type, tabId }) => {
    if (type !== 'navigated' || waiting.has(tabId) || !refusedUrl(tabId)) return;
    waiting.add(tabId);
    setTimeout(retry, RETRY_MS, tabId).unref();
  });
}
