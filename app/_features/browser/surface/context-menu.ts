import type { Tab } from '@protocol/browser/browser.ts';
import type { PageNotice } from '@protocol/browser/browser-stream.ts';
import { runCommand } from '@/_shell/index.ts';
import { copyText, type MenuEntry } from '@/_ui/index.ts';
import { newTab } from '../open.ts';
import type { Send } from './stream.ts';

/** The address comes from a page, which must not have a `file:` or `chrome:` one opened. */
function addressEntries(noun: string, url: string, { tabId }: Tab): MenuEntry[] {
  if (!url) return [];
  return [
    /^https?:/.test(url) && { label: `Open ${noun} in new tab`, run: () => newTab({ url, like: tabId }) },
    { label: `Copy ${noun} address`, run: () => copyText(url) },
    'separator',
  ];
}

export function pageMenu(notice: Extract<PageNotice, { type: 'menu' }>, tab: Tab | undefined, send: Send): MenuEntry[] {
  const { link, image, hasSelection, isEditable } = notice;
  const paste = async (): Promise<void> =>
    send({ type: 'paste', text: await navigator.clipboard.readText(), html: '', files: [] });
  const editing: MenuEntry[] = [
    isEditable && {
      label: 'Cut',
      keys: 'Mod+X',
      disabled: !hasSelection,
      run: () => send({ type: 'edit', command: 'cut' }),
    },
    (isEditable || hasSelection) && {
      label: 'Copy',
      keys: 'Mod+C',
      disabled: !hasSelection,
      run: () => send({ type: 'edit', command: 'copy' }),
    },
    isEditable && { label: 'Paste', keys: 'Mod+V', run: paste },
    { label: 'Select all', keys: 'Mod+A', run: () => send({ type: 'edit', command: 'selectAll' }) },
  ];
  if (!tab) return editing;
  return [
    ...addressEntries('link', link, tab),
    ...addressEntries('image', image, tab),
    ...editing,
    'separator',
    { label: 'Back', disabled: !tab.canGoBack, run: () => runCommand('browser.back') },
    { label: 'Forward', disabled: !tab.canGoForward, run: () => runCommand('browser.forward') },
    { label: 'Reload', run: () => runCommand('browser.reload') },
    'separator',
    { label: 'Pick an element', run: () => runCommand('browser.pick') },
    { label: 'DevTools', run: () => runCommand('browser.devtools') },
  ];
}
