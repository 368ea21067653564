import { beforeAll, expect, test } from '@jest/globals';
import type { Page } from 'puppeteer-core';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { chooseFromContextMenu, drag, runFromPalette, tab, tabGroups } from './testing/shell.ts';
import { openTunnel } from './testing/tunnel.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;
let other: Workbench;

beforeAll(async () => {
  berth = await startBerth();
  [page, other] = await Promise.all([openWorkbench(berth), openWorkbench(berth)]);
});

const openTab = (spaceId: string, title: string, more = {}) =>
  berth.call('space_open_pane', { spaceId, kind: 'settings', key: title, title, ...more });

const showsTabs = (window: Page, groups: string[][]) =>
  until(async () => expect(await tabGroups(window)).toEqual(groups) ?? true);

/** A new space with these tabs, shown in both windows. */
async function spaceWith(name: string, titles: string[]): Promise<string> {
  const { spaceId } = await berth.call('space_create', { name });
  for (const title of titles) await openTab(spaceId, title);
  for (const window of [page, other]) {
    await window.locator(`nav [aria-label="${name}"]`).click();
    await showsTabs(window, titles.length > 0 ? [titles] : []);
  }
  return spaceId;
}

const railOf = (window: Page) => window.$$eval('nav [draggable]', (all) => all.map((each) => each.ariaLabel));

test('spaces are made, renamed, coloured, reordered and closed, and two windows can show different ones', async () => {
  await waitForText(page, 'Welcome to Berth');
  await spaceWith('First', []);
  await runFromPalette(page, 'New empty space');
  await page.locator('[role="dialog"] input').fill('Second');
  await press(page, 'Enter');
  await waitForText(page, 'Second', 'h1');
  await other.waitForSelector('nav [aria-label="Second"]');
  await waitForText(other, 'First', 'h1');

  await chooseFromContextMenu(page, 'nav [aria-label="Second"]', 'Rename space…');
  await page.locator('[role="dialog"] input').fill('<b>Notes</b>');
  await press(page, 'Enter');
  await waitForText(page, '<b>Notes</b>', 'h1');
  await runFromPalette(page, 'Change colour');
  await click(page, 'option', 'Red');
  await until(async () => (await berth.call('space_list', {})).spaces[1].color === 'red');
  await drag(page, 'nav [aria-label="<b>Notes</b>"]', 'nav [aria-label="First"]');
  await until(async () => (await railOf(other)).join() === '<b>Notes</b>,First');

  await runFromPalette(page, 'Close space');
  await waitForText(page, 'First', 'h1');
  expect(await railOf(page)).toEqual(['First']);
});

test('a tab dragged into a split shows so in the other window, and after a reload', async () => {
  await spaceWith('Dragging', ['a', 'b', 'c']);
  await page.waitForSelector('[data-pane] input');
  await drag(page, tab('a'), '[data-pane]:not([inert])', [0.95, 0.5]);
  await showsTabs(page, [['b', 'c'], ['a']]);
  await showsTabs(other, [['b', 'c'], ['a']]);
  await other.click(tab('b'));
  await page.waitForSelector(`${tab('b')}[aria-selected="true"]`);
  await page.reload();
  await showsTabs(page, [['b', 'c'], ['a']]);
  await page.waitForSelector(`${tab('b')}[aria-selected="true"]`);
});

test('pinned tabs go first and outlast Close others, and closed tabs reopen', async () => {
  await spaceWith('Pinning', ['a', 'b', 'c', 'd']);
  await chooseFromContextMenu(page, tab('c'), 'Pin tab');
  await showsTabs(page, [['c', 'a', 'b', 'd']]);
  await chooseFromContextMenu(page, tab('a'), 'Close other tabs');
  await showsTabs(page, [['c', 'a']]);
  await press(page, 'Alt+Shift+KeyW');
  await showsTabs(page, [['c', 'a', 'd']]);
  await press(page, 'Alt+KeyW');
  await showsTabs(other, [['c', 'a']]);
  await showsTabs(page, [['c', 'a']]);
  await page.waitForSelector('[data-pane]:not([inert]):focus-within');
  await page.focus(tab('a'));
  await press(page, 'Delete');
  await showsTabs(other, [['c']]);
});

test('a split that the server makes leaves the keyboard and typed text alone, unless it asks for the focus', async () => {
  const spaceId = await spaceWith('Focus', ['a']);
  const focusedValue = () => page.evaluate(() => (document.activeElement as HTMLInputElement).value);
  await page.locator('[aria-label="Search settings"]').click();
  await page.keyboard.type('the');
  await openTab(spaceId, 'b', { placement: 'beside' });
  await until(async () => (await page.$$('[aria-label="Search settings"]')).length === 2);
  await page.keyboard.type('me');
  expect(await focusedValue()).toBe('theme');

  await openTab(spaceId, 'c', { placement: 'bottom', focus: true });
  await until(async () => (await focusedValue()) === '');
  await showsTabs(other, [['a'], ['b'], ['c']]);
});

test('a maximised group stays so while its tabs change, and its splits come back', async () => {
  const spaceId = await spaceWith('Maximised', ['a', 'b']);
  await openTab(spaceId, 'c', { placement: 'beside' });
  await showsTabs(page, [['a', 'b'], ['c']]);
  await page.click(tab('a'));
  await press(page, 'Alt+KeyM');
  await page.waitForSelector('[aria-label="Restore the group"]');
  await openTab(spaceId, 'd');
  await page.waitForSelector(`${tab('d')}[aria-selected="true"]`);
  await click(page, 'button', 'Restore the group');
  await page.waitForSelector(tab('c'), { visible: true });
  const { layout } = await berth.call('space_get', { spaceId });
  expect(layout.root.children[0].size).toBeCloseTo(0.5, 1);
});

test('the palette finds tabs and spaces', async () => {
  await spaceWith('Elsewhere', []);
  await spaceWith('Palette', ['apples', 'pears']);
  for (const [query, shown] of [
    ['appl', `${tab('apples')}[aria-selected="true"]`],
    ['Elsewh', 'nav [aria-label="Elsewhere"][aria-current="true"]'],
  ] as const) {
    await press(page, 'Control+KeyP');
    await page.waitForSelector('[aria-label="Command palette"]:focus');
    await page.keyboard.type(`${query}\n`);
    await page.waitForSelector(shown);
  }
});

test('Ctrl held while the page closes asks first, and a plain reload does not', async () => {
  const wouldAsk = () => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await page.keyboard.down('Control');
  expect(await wouldAsk()).toBe(true);
  await page.keyboard.down('KeyR');
  expect(await wouldAsk()).toBe(false);
  await page.keyboard.up('KeyR');
  await page.keyboard.up('Control');
  expect(await wouldAsk()).toBe(false);
});

test('Chromium finds the manifest installable', async () => {
  const session = await page.createCDPSession();
  const { errors, data = '' } = await session.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  expect(JSON.parse(data)).toMatchObject({ name: 'Berth', display: 'standalone' });
  const { installabilityErrors } = await session.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
});

test('a dead link is shown, and what happened meanwhile arrives when it is back', async () => {
  const spaceId = await spaceWith('Tunnel', ['a']);
  const tunnel = await openTunnel(berth.instance.url);
  const remote = await openWorkbench(berth, spaceId, tunnel.origin);
  await showsTabs(remote, [['a']]);
  tunnel.cut();
  await waitForText(remote, 'Reconnecting…', 'footer');
  await openTab(spaceId, 'b');
  await waitForText(remote, 'No connection to Berth');
  tunnel.restore();
  await showsTabs(remote, [['a', 'b']]);
  await waitForText(remote, 'Connected', 'footer');
  expect([...page.errors, ...other.errors]).toEqual([]);
});

test('a tab opens in its window before the server has heard of it, and then joins those opened meanwhile', async () => {
  const spaceId = await spaceWith('Ahead', ['a']);
  const tunnel = await openTunnel(berth.instance.url);
  const remote = await openWorkbench(berth, spaceId, tunnel.origin);
  await showsTabs(remote, [['a']]);
  // The palette's code must have arrived before the link is cut.
  await runFromPalette(remote, 'Close tab');
  await showsTabs(remote, []);
  tunnel.cut();
  await click(remote, 'button', 'Settings');
  await showsTabs(remote, [['Settings']]);
  await openTab(spaceId, 'b');
  tunnel.restore();
  for (const window of [remote, other]) await showsTabs(window, [['b', 'Settings']]);
  expect(remote.errors).toEqual([]);
});

test('a tab that the server refuses is taken back, with the reason', async () => {
  await spaceWith('Refused', ['a']);
  // The page makes up a new tab's id, and here makes up one that is taken.
  await openTab((await berth.call('space_create', { name: 'Taken' })).spaceId, 'b', { paneId: 'pane_0000000000' });
  await page.evaluate('crypto.getRandomValues = (bytes) => bytes');
  await click(page, 'button', 'Settings');
  await waitForText(page, 'Another tab has the id');
  await showsTabs(page, [['a']]);
});
