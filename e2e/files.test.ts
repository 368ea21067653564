import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, until, writeFiles } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let page: Workbench;
let root: string;

beforeAll(async () => {
  const berth = await startBerth();
  const project = await berth.openProject({
    '.gitignore': 'dist',
    'dist/out.txt': '',
    'docs/guide.txt': 'the old way\nand old habits\n',
    'notes.txt': 'old news\n',
    'src/one.txt': '1',
    'src/two.txt': '2',
  });
  root = project.path;
  execFileSync('git', ['init', '-q'], { cwd: root });
  page = await openWorkbench(berth, project.spaceId);
});
afterEach(() => expect(page.errors).toEqual([]));

const row = (path) => `[role="tree"] [role="treeitem"][data-path="${path}"]`;
const shown = (path) => page.waitForSelector(row(path));
const gone = (path) => page.waitForSelector(row(path), { hidden: true });
const onDisk = (path) => existsSync(join(root, path));

async function enterName(name) {
  await page.waitForSelector('[role="tree"] input:focus');
  await page.keyboard.type(`${name}\n`);
}

async function drop(path, data) {
  const cdp = await page.createCDPSession();
  const at = await (await shown(path)).clickablePoint();
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await cdp.send('Input.dispatchDragEvent', { type, ...at, data });
}

test('the tree follows the disk, in open ignored folders too, and stays open over a reload', async () => {
  await page.locator(row('src')).click();
  await page.locator(row('dist')).click();
  await page.waitForSelector(`${row('dist/out.txt')}[aria-description="Ignored"]`);
  await page.waitForSelector(`${row('notes.txt')}[aria-description="Untracked"]`);
  writeFiles(root, { 'src/new/deep.txt': '', 'dist/late.txt': '' });
  await Promise.all([shown('src/new'), shown('dist/late.txt')]);
  rmSync(join(root, 'src/new'), { recursive: true });
  await gone('src/new');
  expect(await seriousFindings(page)).toEqual([]);
  await page.reload();
  await shown('src/one.txt');
});

test('creates, renames, deletes and undoes by keyboard', async () => {
  await page.locator(row('docs')).click();
  await click(page, 'button', 'New folder');
  await enterName('guide.txt');
  await waitForText(page, 'already exists', '[role="alert"]');
  await page.keyboard.type('s\n');
  await page.waitForSelector(`${row('docs/guide.txts')}[aria-selected="true"]`);
  await press(page, 'F2');
  await enterName('images');
  await page.waitForSelector(`${row('docs/images')}[aria-selected="true"]`);
  await press(page, 'Shift+ArrowDown');
  await press(page, 'Delete');
  await Promise.all([gone('docs/images'), gone('docs/guide.txt')]);
  await waitForText(page, 'Moved 2 items to the trash');
  await press(page, 'Control+KeyZ');
  await Promise.all([shown('docs/images'), shown('docs/guide.txt')]);
});

test('moves a selection by dragging', async () => {
  await page.locator(row('src/one.txt')).click();
  await page.keyboard.down('Control');
  await page.locator(row('src/two.txt')).click();
  await page.keyboard.up('Control');
  await page.setDragInterception(true);
  const points = await Promise.all(
    ['src/two.txt', 'docs/images'].map(async (path) => (await shown(path)).clickablePoint()),
  );
  await page.mouse.dragAndDrop(points[0], points[1]);
  await page.setDragInterception(false);
  await Promise.all([shown('docs/images/one.txt'), shown('docs/images/two.txt'), gone('src/two.txt')]);
  expect(onDisk('src/one.txt')).toBe(false);
});

test('uploads a dropped folder, and downloads a file', async () => {
  const bytes = Buffer.alloc(3_000_000, 'some bytes \xff');
  const desktop = scratchFolder({ 'drop/inner/large.bin': bytes, 'drop/empty.txt': '' });
  await drop('src', { items: [], files: [join(desktop, 'drop')], dragOperationsMask: 1 });
  await waitForText(page, 'Uploaded drop');
  expect(readFileSync(join(root, 'src/drop/inner/large.bin')).equals(bytes)).toBe(true);
  expect(onDisk('src/drop/empty.txt')).toBe(true);

  const cdp = await page.browser().target().createCDPSession();
  await cdp.send('Browser.setDownloadBehavior', {
    behavior: 'allow',
    downloadPath: desktop,
    browserContextId: page.browserContext().id,
  });
  await page.locator(row('notes.txt')).click({ button: 'right' });
  await click(page, 'menuitem', 'Download');
  await until(() => readFileSync(join(desktop, 'notes.txt'), 'utf8') === 'old news\n');
});

test('quick open finds a file by some of its letters', async () => {
  await press(page, 'Control+KeyP');
  await page.waitForSelector('[role="dialog"] input:focus');
  await page.keyboard.type('gde:2');
  await waitForText(page, 'guide.txtdocsLine 2', '[role="option"][aria-selected="true"]');
  await press(page, 'Enter');
  await waitForText(page, 'and old habits', '.view-lines');
  await page.waitForSelector(`${row('docs/guide.txt')}[aria-selected="true"]`);
});

test('quick open ranks in the page, and still finds a new file and an ignored one', async () => {
  const find = async (query) => {
    await press(page, 'Control+KeyP');
    await page.waitForSelector('[role="dialog"] input:focus');
    await page.keyboard.sendCharacter(query);
  };
  const close = async () => {
    await press(page, 'Escape');
    await page.waitForSelector('[role="dialog"]', { hidden: true });
  };
  // Once the list has come, the match is there by the time that the input event has been handled.
  await page.evaluate(`addEventListener('input', () => queueMicrotask(() => {
    window.listed = document.querySelector('[role="listbox"]')?.textContent;
  }))`);
  await until(async () => {
    await find('nts');
    const listed = await page.evaluate('window.listed');
    await waitForText(page, 'notes.txt', '[role="option"]');
    await close();
    return listed?.includes('notes.txt') && !listed.includes('.gitignore');
  });
  writeFiles(root, { 'fresh é.txt': '' });
  await shown('fresh é.txt');
  for (const [query, name] of [
    ['frshe', 'fresh é.txt'],
    ['dist/out.txt', 'out.txt'],
  ]) {
    await find(query);
    await waitForText(page, name, '[role="option"][aria-selected="true"]');
    await close();
  }
});

test('replace previews, covers unsaved text, leaves out what was dismissed, and can be undone', async () => {
  await page.waitForSelector('.monaco-editor.focused');
  await page.keyboard.type('old ');
  await waitForText(page, '1 unsaved');
  await press(page, 'Control+Shift+KeyH');
  await page.waitForSelector('input[aria-label="Search"]:focus');
  await page.keyboard.type('old');
  await page.type('input[aria-label="Replace"]', 'new');
  await waitForText(page, 'oldnew and old habits');
  await waitForText(page, '4 results in 2 files');
  expect(await seriousFindings(page)).toEqual([]);
  await page.focus('[aria-label="Search results"] [data-tip="notes.txt"] button');
  await page.locator('[data-tip="notes.txt"] [aria-label="Leave this file out"]').click();
  await click(page, 'button', 'Replace all');
  await click(page, 'button', 'Replace');
  const guide = () => readFileSync(join(root, 'docs/guide.txt'), 'utf8');
  await until(() => guide() === 'the new way\nnew and new habits\n');
  await waitForText(page, 'new and new habits', '.view-lines');
  expect(readFileSync(join(root, 'notes.txt'), 'utf8')).toBe('old news\n');
  await waitForText(page, 'Replaced 3 occurrences');
  await page.$$eval('button', (all) => all.findLast((each) => each.textContent === 'Undo').click());
  await until(() => guide().startsWith('the old way'));
  await waitForText(page, 'old and old habits', '.view-lines');
});

test("says when the project's folder is gone", async () => {
  await press(page, 'Control+Shift+KeyE');
  renameSync(root, join(scratchFolder(), 'moved'));
  await waitForText(page, 'The folder is gone');
});
