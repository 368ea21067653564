import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import type { Page } from 'puppeteer-core';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { tab } from './testing/shell.ts';
import { openTunnel, type Tunnel } from './testing/tunnel.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let project: Awaited<ReturnType<TestBerth['openProject']>>;
let tunnel: Tunnel;
let page: Workbench;
let terminalId: string;

const ROWS = '.xterm-rows';
const rowsOf = (window: Page) =>
  window.$$eval(`${ROWS} > div`, (rows) => rows.map((row) => row.textContent!.replaceAll('\u00a0', ' ').trimEnd()));
async function enter(line: string, expected: string) {
  await page.keyboard.sendCharacter(line);
  await press(page, 'Enter');
  await waitForText(page, expected, ROWS);
}

beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject({ 'src/app.js': 'one\ntwo\n' });
  tunnel = await openTunnel(berth.instance.url);
  page = await openWorkbench(berth, project.spaceId, tunnel.origin);
  await page.browserContext().overridePermissions(tunnel.origin, ['clipboard-read', 'clipboard-sanitized-write']);
  await page.waitForSelector('[role="tree"]');
  await press(page, 'Control+Backquote');
  await page.waitForSelector('[aria-label="Terminal input"]:focus');
  await enter("PS1='> '; clear; echo $((6*7))", '42');
  terminalId = (await berth.call('terminal_list', {})).terminals[0]!.terminalId;
});

test('it draws true colour and wide characters, takes composed text, and fits its pane', async () => {
  await enter(String.raw`printf '\033[38;2;170;20;90m%s\033[0m\n' pi''nk; stty size`, 'pink');
  expect(await page.$eval(`${ROWS} ::-p-text(pink)`, (span) => getComputedStyle(span).color)).toBe('rgb(170, 20, 90)');
  await until(async () => (await rowsOf(page)).some((row, _, rows) => row.startsWith(`${rows.length} `)));

  await page.keyboard.type('echo ');
  const cdp = await page.createCDPSession();
  await cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await cdp.send('Input.insertText', { text: '日本' });
  await waitForText(page, 'echo 日本', ROWS);
  await press(page, 'Enter');
  await berth.call('terminal_wait', { terminalId, pattern: '^日本$' });
  expect(await seriousFindings(page)).toEqual([]);
});

test('a reload restores a full-screen program, and a second window shares it without answering queries twice', async () => {
  await enter(String.raw`printf '\033[?1049h\033[3;5Hfull''screen'; read -s; printf '\033[?1049l'`, 'fullscreen');
  const before = await rowsOf(page);
  await page.reload();
  await waitForText(page, 'fullscreen', ROWS);
  await until(async () => String(await rowsOf(page)) === String(before));

  const other = await openWorkbench(berth, project.spaceId);
  await waitForText(other, 'fullscreen', ROWS);
  await page.click('.xterm');
  await press(page, 'Enter');
  await waitForText(other, '日本', ROWS);
  await enter(
    String.raw`clear; printf '\033[6n'; read -sd R; echo as''ked; read -r rest; echo "rest=[$rest]"`,
    'asked',
  );
  await waitForText(other, 'asked', ROWS);
  await enter('x', 'rest=[x]');
  await other.close();
});

test('keys typed across a dropped tunnel arrive once and in order', async () => {
  await page.keyboard.type('echo one');
  await waitForText(page, 'echo one', ROWS);
  tunnel.freeze();
  await page.keyboard.type(' two');
  tunnel.cut();
  await page.keyboard.type(' three > typed\n');
  tunnel.restore();
  expect(await until(() => readFileSync(join(project.path, 'typed'), 'utf8'))).toBe('one two three\n');
});

test('Ctrl+C ends a flood, and find searches the scrollback', async () => {
  await enter('clear; yes flo""od', 'flood');
  await press(page, 'Control+KeyC');
  await enter('echo nee""dle; seq 100; echo do""ne', 'done');
  // Ctrl+F, as a Russian layout sends it.
  const chord = { key: 'а', code: 'KeyF', windowsVirtualKeyCode: 70, modifiers: 2 };
  await (await page.createCDPSession()).send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...chord });
  await page.waitForSelector('[aria-label="Find in output"]:focus');
  await page.keyboard.type('needle');
  await waitForText(page, '1 of 1', 'search');
  // After a flood the scrollback comes late, and a match in it is counted but not scrolled to.
  await press(page, 'Enter');
  await waitForText(page, 'needle', ROWS);
  await press(page, 'Escape');
  await page.waitForSelector('[aria-label="Terminal input"]:focus');
});

test('a program can set the clipboard with OSC 52, and it pastes', async () => {
  await enter(String.raw`clear; printf '\033]52;c;%s\a' $(printf 'echo pas""ted' | base64); echo co""pied`, 'copied');
  await page.waitForFunction(async () => (await navigator.clipboard.readText()) === 'echo pas""ted');
  await press(page, 'Control+Shift+KeyV');
  await waitForText(page, 'echo pas', ROWS);
  await press(page, 'Enter');
  await waitForText(page, 'pasted', ROWS);
});

test('Ctrl+click on a path opens the file', async () => {
  await enter('clear; cd src; echo app.js:$((1+1))', 'app.js:2');
  await until(async () => (await berth.call('terminal_list', {})).terminals[0]?.folder.endsWith('src'));
  const box = (await (await page.$(`${ROWS} > div`))!.boundingBox())!;
  await until(async () => {
    await page.mouse.move(box.x + 20, box.y + 50);
    await page.mouse.move(box.x + 20, box.y + 8);
    return page.waitForSelector('.xterm[title*="src/app.js"]', { timeout: 1000 });
  });
  await page.keyboard.down('Control');
  await page.mouse.click(box.x + 20, box.y + 8);
  await page.keyboard.up('Control');
  await page.waitForSelector(tab('app.js'));
});

test('closing a busy terminal asks first', async () => {
  await berth.call('terminal_write', { terminalId, data: 'sleep 600\r' });
  await page.locator(tab('sleep')).click({ button: 'middle' });
  await click(page, 'button', 'End and close');
  await until(async () => (await berth.call('terminal_list', {})).terminals.length === 0);
  expect(page.errors).toEqual([]);
});
