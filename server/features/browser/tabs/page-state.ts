import type { Protocol } from 'puppeteer-core';
import { copyStart } from '../../../core/index.ts';
import { BLANK_URL, type Tab, type TabFailure } from '../../../protocol/browser/browser.ts';
import { ignore, type LivePage, type SessionEvent } from './live-page.ts';
import type { Tabs } from './tabs.ts';
import type { Trails } from './trails.ts';

const MAX_DIALOG_CHARACTERS = 10_000;

export function failureOf(detail: string): TabFailure {
  if (/CONNECTION_(REFUSED|RESET|CLOSED)|EMPTY_RESPONSE/.test(detail)) return { kind: 'refused', detail };
  if (detail.includes('ERR_CERT_')) return { kind: 'certificate', detail };
  return { kind: detail.includes('BLOCKED_BY_CLIENT') ? 'blocked' : 'network', detail };
}

/** Keeps a tab's record true to its page: address, progress, failure and what it waits for. */
export function followPage(tabs: Tabs, trails: Trails, { page, cdp, parent }: SessionEvent): void {
  const { tabId } = page;
  const update = (fields: Partial<Tab>): void => void (page.signal.aborted || tabs.update(tabId, fields));

  cdp.send('Page.setInterceptFileChooserDialog', { enabled: true }).catch(ignore);
  cdp.on('Page.fileChooserOpened', ({ backendNodeId, frameId, mode }) => {
    if (backendNodeId === undefined) return;
    page.fileChooser = { cdp, backendNodeId, frameId };
    update({ fileChooser: { multiple: mode === 'selectMultiple' } });
    tabs.events.emit({ type: 'fileChooser', tabId });
  });
  cdp.on('Page.windowOpen', ({ url, userGesture }) => {
    if (userGesture) return;
    update({ blockedPopup: url });
    tabs.events.emit({ type: 'popupBlocked', tabId, url });
  });
  cdp.on('Page.frameRequestedNavigation', ({ disposition }) => {
    if (disposition === 'newTab' || disposition === 'newWindow') page.askedForTabAt = performance.now();
  });
  if (parent) return;

  cdp.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt = '', url }) => {
    const dialog = { type, message: copyStart(message, MAX_DIALOG_CHARACTERS), defaultText: defaultPrompt, url };
    update({ dialog });
    tabs.events.emit({ type: 'dialog', tabId, dialog });
  });
  cdp.on('Page.javascriptDialogClosed', () => update({ dialog: null }));
  followNavigation(tabs, trails, page, update);
}

function followNavigation(tabs: Tabs, trails: Trails, page: LivePage, update: (fields: Partial<Tab>) => void): void {
  const { cdp, tabId } = page;
  let lastError = '';

  const navigated = (url: string, isSameDocument: boolean): void => {
    tabs.events.emit({ type: 'navigated', tabId, url, isSameDocument });
    trails.read(page).catch(ignore);
  };
  const commit = ({ url, urlFragment = '', unreachableUrl }: Protocol.Page.Frame): void => {
    if (!page.hasCommitted && url === BLANK_URL) return;
    page.hasCommitted = true;
    page.isNavigating = false;
    page.fileChooser = undefined;
    const shown = unreachableUrl ?? url + urlFragment;
    const failure = unreachableUrl ? failureOf(lastError) : null;
    update({ url: shown, failure, progress: 0.5, fileChooser: null, blockedPopup: null, signIn: null, isHung: false });
    navigated(shown, false);
  };

  cdp.on('Network.loadingFailed', ({ type, errorText, canceled }) => {
    if (type === 'Document' && !canceled) lastError = errorText;
  });
  cdp.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
    if (frameId !== page.frameId || /samedocument/i.test(navigationType)) return;
    page.isNavigating = true;
    update({ progress: 0.15 });
  });
  cdp.on('Page.frameNavigated', ({ frame }) => frame.parentId || commit(frame));
  cdp.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
    if (frameId !== page.frameId) return;
    update({ url });
    navigated(url, true);
  });
  cdp.on('Page.domContentEventFired', () => page.hasCommitted && update({ progress: 0.8 }));
  cdp.on('Page.frameStoppedLoading', ({ frameId }) => {
    if (frameId !== page.frameId) return;
    const wasLoading = page.isNavigating || page.hasCommitted;
    page.isNavigating = false;
    if (!wasLoading) return;
    update({ progress: null });
    trails.read(page).catch(ignore);
    tabs.events.emit({ type: 'loaded', tabId });
  });
}
