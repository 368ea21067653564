import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until, writeFiles } from '../server/testing/index.ts';
import { editorTexts, showFile } from './testing/editor.ts';
import { openTunnel, type Tunnel } from './testing/tunnel.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const PDF = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 45>>stream
BT /F1 18 Tf 20 100 Td (Harbour charts) Tj ET
endstream endobj
trailer<</Root 1 0 R>>`;

let berth: TestBerth;
let project: { projectId: string; spaceId: string; path: string };
let tunnel: Tunnel;
let page: Workbench;

const onDisk = (path: string) => readFileSync(join(project.path, path), 'latin1');
const draftOf = async (path: string) => (await berth.call('draft_read', { projectId: project.projectId, path })).text;
const shows = (text: string, window = page) =>
  until(async () => expect(await editorTexts(window)).toContain(text) ?? true);

async function open(path: string, content: string | Buffer, position = {}) {
  writeFiles(project.path, { [path]: content });
  await showFile(berth, page, { projectId: project.projectId, path, ...position });
}

async function preview(path: string, content: string | Buffer) {
  writeFiles(project.path, { [path]: content });
  await berth.call('workspace_show_file', { projectId: project.projectId, path });
}

async function goOffline() {
  tunnel.cut();
  await page.waitForSelector('[data-connection="reconnecting"]');
}

beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject();
  tunnel = await openTunnel(berth.instance.url);
  page = await openWorkbench(berth, project.spaceId, tunnel.origin);
});

afterEach(async () => {
  tunnel.restore();
  // Monaco throws a bare event for a worker that it could not fetch, which a cut connection can cause.
  expect(page.errors.splice(0).filter((error) => error !== 'Event: Event')).toEqual([]);
});

test('saving one edited line changes no other byte, and the status bar names the format', async () => {
  await open('café menu.txt', Buffer.from('caf\xe9\r\nth\xe9\nend', 'latin1'), { line: 2, column: 4 });
  await waitForText(page, 'Windows-1252');
  await waitForText(page, 'Mixed endings, no final newline');
  await page.keyboard.type('!');
  await press(page, 'Control+KeyS');
  await until(() => onDisk('café menu.txt') === 'caf\xe9\r\nth\xe9!\nend');

  await page.keyboard.sendCharacter('日');
  await press(page, 'Control+KeyS');
  await waitForText(page, 'Windows-1252 cannot hold "日" (U+65E5) on line 2');
  await click(page, 'button', 'Windows-1252');
  await click(page, 'menuitem', 'Save with encoding…');
  await page.locator('::-p-aria([role="option"][name="UTF-8"])').click();
  await until(() => readFileSync(join(project.path, 'café menu.txt'), 'utf8') === 'café\r\nthé!日\nend');
});

test('a draft and the cursor survive a reload and a killed server', async () => {
  await open('draft.txt', 'one\ntwo\n', { line: 2, column: 4 });
  await page.keyboard.type(' and');
  await until(async () => (await draftOf('draft.txt')) === 'one\ntwo and\n');
  berth = await berth.restart('SIGKILL');
  await page.reload();
  await shows('one\ntwo and\n');
  await waitForText(page, 'Ln 2, Col 8');
  expect(onDisk('draft.txt')).toBe('one\ntwo\n');
});

test('typing while offline merges with what changed on disk meanwhile', async () => {
  await open('offline.txt', 'one\ntwo\nthree\n');
  await goOffline();
  await page.keyboard.type('typed ');
  await waitForText(page, 'What you type is kept in this browser');
  writeFileSync(join(project.path, 'offline.txt'), 'one\ntwo\nthree on disk\n');
  tunnel.restore();
  await shows('typed one\ntwo\nthree on disk\n');
  expect(await draftOf('offline.txt')).toBe('typed one\ntwo\nthree on disk\n');
});

test('typing while offline outlives its window', async () => {
  await open('closed.txt', 'text\n');
  await goOffline();
  await page.keyboard.type('kept ');
  await shows('kept text\n');
  await until(() => page.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true }))));
  await page.goto('about:blank');
  expect(await draftOf('closed.txt')).toBe('text\n');
  tunnel.restore();
  await page.goto(tunnel.origin);
  await shows('kept text\n');
  expect(await draftOf('closed.txt')).toBe('kept text\n');
});

test('a clean file follows the disk, and a clash with typing asks for a choice', async () => {
  await open('clash.txt', 'first\n');
  writeFileSync(join(project.path, 'clash.txt'), 'first\nsecond\n');
  await shows('first\nsecond\n');
  await page.keyboard.type('my ');
  await until(async () => (await draftOf('clash.txt')).startsWith('my first'));
  writeFiles(project.path, { 'clash.new': 'their first\nsecond\n' });
  renameSync(join(project.path, 'clash.new'), join(project.path, 'clash.txt'));
  await waitForText(page, 'choose before you save');
  await press(page, 'Control+KeyS');
  await waitForText(page, 'Choose which to keep');
  await page.locator('.view-zones ::-p-text(Keep both)').click();
  await shows('my first\ntheir first\nsecond\n');
  await press(page, 'Control+KeyS');
  await until(() => onDisk('clash.txt') === 'my first\ntheir first\nsecond\n');
});

test("an agent's edits show inline, each to keep or undo, and in the history", async () => {
  await open('src/style.css', 'a {\n  color: red;\n}\nb {\n  top: 1px;\n}\n');
  const agent = await berth.delegate(project.projectId, 'auto');
  const edits = [
    { oldText: 'red', newText: 'blue' },
    { oldText: '1px', newText: '2px' },
  ];
  await agent.call('workspace_edit_file', { projectId: project.projectId, path: 'src/style.css', edits });
  await waitForText(page, 'Test agent made 2 edits');
  await waitForText(page, 'color: red;', '[data-removed]');
  await page.locator('.view-zones ::-p-text(Undo)').click();
  await waitForText(page, 'Test agent made an edit');
  await click(page, 'button', 'Keep all');
  await page.waitForSelector('[data-removed]', { hidden: true });
  expect(onDisk('src/style.css')).toBe('a {\n  color: red;\n}\nb {\n  top: 2px;\n}\n');

  await click(page, 'button', 'Local history');
  await page.waitForSelector('.monaco-diff-editor .line-insert');
  await click(page, 'button', 'Undo this change');
  await until(() => onDisk('src/style.css').includes('blue'));
});

test('previews Markdown, images, SVG and PDF, and explains a binary file', async () => {
  await preview('docs/dot.png', PNG);
  await waitForText(page, '1 × 1');
  await preview(
    'mark.svg',
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><script>top.ran = 1</script></svg>',
  );
  await waitForText(page, '40 × 20');
  await preview('chart.pdf', PDF);
  await waitForText(page, 'Harbour charts', '.berth-pdf-text');
  await preview('data.bin', Buffer.from([1, 0, 2, 0, 0]));
  await waitForText(page, 'data.bin is a binary file');

  await open('docs/read.md', '# Title\n\n![dot](dot.png) <script>top.ran = 1</script>\n', { line: 1, column: 8 });
  await page.keyboard.type(' typed');
  await click(page, 'radio', 'Source and preview');
  await waitForText(page, 'Title typed', '.markdown h1');
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>('.markdown img')?.naturalWidth === 1);
  expect(await page.evaluate('top.ran')).toBeUndefined();
});

test('indents as .editorconfig says, and auto-saves when asked to', async () => {
  writeFiles(project.path, { 'tabs/.editorconfig': '[*]\nindent_style = tab\ntab_width = 8\n' });
  await berth.call('settings_set', { key: 'editor.autoSave', value: 'afterDelay' });
  await open('tabs/auto.txt', 'text\n');
  await waitForText(page, 'Tabs: 8');
  await page.keyboard.press('Tab');
  await until(() => onDisk('tabs/auto.txt') === '\ttext\n');
  await berth.call('settings_set', { key: 'editor.autoSave', value: 'off' });
});

test('closing a tab with unsaved text asks, and ends a wait for it', async () => {
  await open('message.txt', '\n');
  const waiting = berth.call('workspace_show_file', { projectId: project.projectId, path: 'message.txt', wait: true });
  await page.keyboard.type('Fix it');
  await press(page, 'Alt+KeyW');
  await click(page, 'button', 'Save');
  await waiting;
  expect(onDisk('message.txt')).toBe('Fix it\n');
});

test('a click in the tree reuses the preview tab, until that is typed in', async () => {
  writeFiles(project.path, { 'a1.txt': 'first', 'a2.txt': 'second', 'a3.txt': 'third' });
  const tabs = () =>
    page.$$eval('[role="tab"]', (all) =>
      all
        .map((tab) => tab.ariaLabel ?? '')
        .filter((name) => /^a\d/.test(name))
        .join(),
    );
  const pick = (name: string) => page.locator(`[role="tree"] ::-p-text(${name})`).click();
  await pick('a1');
  await shows('first');
  await pick('a2');
  await shows('second');
  await until(async () => (await tabs()) === 'a2.txt');
  await page.click('[data-pane="editor"] .view-lines');
  await page.keyboard.type('!');
  await pick('a3');
  await shows('third');
  await until(async () => (await tabs()) === 'a2.txt,a3.txt');
  expect(await draftOf('a2.txt')).toBe('second!');
});

test('two splits and two windows share one text, typed into at once', async () => {
  const other = await openWorkbench(berth, project.spaceId);
  await open('shared.txt', 'a\nb\n');
  await showFile(berth, other, { projectId: project.projectId, path: 'shared.txt', line: 1, column: 2 });
  await waitForText(page, 'Ln 1, Col 2');
  await other.keyboard.press('ArrowDown');
  await Promise.all([page.keyboard.type('0123456789'), other.keyboard.type('9876543210')]);
  const merged = 'a0123456789\nb9876543210\n';
  await Promise.all([shows(merged), shows(merged, other)]);
  await other.close();

  await press(page, 'Control+Backslash');
  await until(async () => (await editorTexts(page)).filter((text) => text === merged).length === 2);
  expect(await draftOf('shared.txt')).toBe(merged);
});

test("formats on save with the project's Prettier", async () => {
  mkdirSync(join(project.path, 'tidy/node_modules'), { recursive: true });
  symlinkSync(resolve('node_modules/prettier'), join(project.path, 'tidy/node_modules/prettier'));
  await berth.call('settings_set', { key: 'editor.formatOnSave', value: true });
  await open('tidy/data.yaml', 'a:    1\r\n', { line: 2, column: 1 });
  await page.keyboard.sendCharacter('b:    2');
  await press(page, 'Control+KeyS');
  await until(() => onDisk('tidy/data.yaml') === 'a: 1\r\nb: 2\r\n');
  await shows('a: 1\nb: 2\n');
  await berth.call('settings_set', { key: 'editor.formatOnSave', value: false });
});
