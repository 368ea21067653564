import { beforeAll, expect, test } from '@jest/globals';
import { addModel } from '../server/features/model/testing/index.ts';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { openSettingsPage } from './testing/settings.ts';
import { runFromPalette, tab } from './testing/shell.ts';
import { click, newWindow, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;

beforeAll(async () => {
  berth = await startBerth();
  page = await openWorkbench(berth, (await berth.openProject()).spaceId);
});

const settingValue = async (key: string) => (await berth.call('settings_get', { key })).value;
const search = (words: string) => page.locator('[aria-label="Search settings"]').fill(words);

test('a setting is found by search, and shared with the command line', async () => {
  await click(page, 'button', 'Settings');
  await search('dark');
  await page.locator('select[aria-label="Theme"]').fill('dark');
  await page.waitForSelector('html[data-theme="dark"]');
  expect(await settingValue('workbench.theme')).toBe('dark');
  await berth.cli(['settings', 'set', '--key', 'workbench.theme', '--value', 'light']);
  await page.waitForSelector('html[data-theme="light"]');
  expect(await page.$eval('select[aria-label="Theme"]', (select) => select.value)).toBe('light');
});

test('a bad value is refused beside its field, and a changed one can be reset', async () => {
  await search('permissions.waitSeconds');
  await page.locator('[aria-label="Time to answer"]').fill('-5');
  await press(page, 'Enter');
  await waitForText(page, 'Invalid value', '[role="alert"]');
  expect(await settingValue('permissions.waitSeconds')).toBe(300);
  await page.locator('[aria-label="Time to answer"]').fill('60');
  await press(page, 'Enter');
  await until(async () => (await settingValue('permissions.waitSeconds')) === 60);
  await click(page, 'button', 'Reset “Time to answer”');
  await until(async () => (await settingValue('permissions.waitSeconds')) === 300);
});

test('a model is chosen from those that a provider lists', async () => {
  await addModel(berth);
  await search('embedding model');
  await click(page, 'button', 'Choose “Embedding model”');
  await page.locator('[role="option"] ::-p-text(scripted)').click();
  await until(async () => (await settingValue('knowledge.embeddingModel')) === 'test/scripted');
  expect(await settingValue('models.default')).toBe('');
});

test('a language server is edited in a form, which keeps what it has no field for', async () => {
  const lua = {
    id: 'lua',
    command: 'lua-server',
    args: [],
    languages: { '.lua': 'lua' },
    runsProjectCode: true,
    settings: { Lua: {} },
  };
  await berth.call('settings_set', { key: 'language.servers', value: [lua] });
  await openSettingsPage(page, 'Languages');
  await click(page, 'button', 'Edit lua');
  await page.locator('[placeholder=".lua=lua"]').fill('.luau');
  await click(page, 'button', 'Save');
  await waitForText(page, 'Line 1 needs a name', '[role="dialog"] [role="alert"]');
  await page.locator('[placeholder=".lua=lua"]').fill('.luau=luau');
  await click(page, 'button', 'Save');
  await page.waitForSelector('[role="dialog"]', { hidden: true });
  expect(await settingValue('language.servers')).toEqual([{ ...lua, languages: { '.luau': 'luau' } }]);
});

test('Escape clears a search', async () => {
  await search('no such setting');
  await waitForText(page, 'No settings found');
  await press(page, 'Escape');
  await page.waitForSelector('[aria-label="Settings pages"] [aria-current]');
});

test('an open palette keeps the keyboard when a pane behind it asks for it', async () => {
  await press(page, 'F1');
  await page.waitForSelector('[aria-label="Command palette"]:focus');
  await page.focus('[aria-label="Search settings"]');
  expect(await page.evaluate(() => document.activeElement?.ariaLabel)).toBe('Command palette');
  await press(page, 'Escape');
  await page.waitForSelector('[role="dialog"]', { hidden: true });
});

test('a recorded shortcut runs its command, ahead of the default that had those keys', async () => {
  await search('open debug panel');
  await click(page, 'button', 'Change the shortcut for Open debug panel');
  await page.waitForSelector('[aria-label="New shortcut"]:focus');
  await press(page, 'KeyD');
  await waitForText(page, 'needed for typing');
  await press(page, 'F6');
  await waitForText(page, 'also the shortcut for “View: Focus next part”');
  await press(page, 'Enter');
  await page.waitForSelector('[aria-label="Reset the shortcut for Open debug panel"]');
  expect(await settingValue('keyboard.shortcuts')).toEqual({ 'debug.open': ['F6'] });
  await press(page, 'F6');
  await page.waitForSelector(tab('Debug'));
});

test('the debug panel runs a tool from a form, and shows state and the bug report', async () => {
  await runFromPalette(page, 'Open debug panel');
  await page.locator('[aria-label="Filter tools"]').fill('space_create');
  await press(page, 'Enter');
  await click(page, 'button', 'Run tool');
  await waitForText(page, 'VALIDATION_ERROR', 'form');
  await page.locator('form [aria-label="name"]').fill('From the form');
  await page.locator('form [aria-label="color"]').fill('green');
  await click(page, 'button', 'Run tool');
  await waitForText(page, 'spaceId', '[aria-label="Result"]');
  expect((await berth.call('space_list', {})).spaces[1]).toMatchObject({ name: 'From the form', color: 'green' });
  await click(page, 'radio', 'State');
  await waitForText(page, 'From the form', '[aria-label="Items"]');
  await runFromPalette(page, 'bug report');
  await waitForText(page, 'space_create', '[aria-label="Report"]');
  expect(page.errors).toEqual([]);
});

test('in a narrow pane, the list of pages scrolls to the one that is shown', async () => {
  const { spaceId } = await berth.call('space_create', { name: 'Narrow' });
  const window = await openWorkbench(berth, spaceId);
  await click(window, 'button', 'Settings');
  await window.locator('[aria-label="Settings pages"] > :last-child button').click();
  const isInView = async () =>
    (await window.$('[aria-label="Settings pages"] [aria-current]'))?.isIntersectingViewport({ threshold: 0.9 });
  await window.setViewport({ width: 480, height: 700 });
  await until(isInView);
  await window.reload();
  await until(isInView);
});

test('a visitor signs in by pasting a link, whatever address it has', async () => {
  const visitor = await newWindow();
  await visitor.goto(berth.instance.url);
  await waitForText(visitor, 'berth url');
  const { hash } = new URL((await berth.call('login_create', {})).loginUrl);
  await visitor.locator('[aria-label="Sign-in link"]').fill(`http://localhost/${hash}`);
  await press(visitor, 'Enter');
  await visitor.waitForSelector('[data-connection="connected"]');
});
