import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { openRepository } from '../server/testing/git.ts';
import { defer, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;
beforeAll(async () => {
  berth = await startBerth();
});
afterEach(async () => {
  expect(page.errors).toEqual([]);
  await page.close();
});

const lines = (first: string, last: string) => `${first}\nb\nc\nd\ne\n${last}\n`;
const row = (label: string) => `[aria-label="Changes"] [role="treeitem"][aria-label="${label}"]`;
const inDialog = (name: string) => page.locator(`[role$="dialog"] ::-p-aria([role="button"][name="${name}"])`).click();

async function open(files: Record<string, string>) {
  const opened = await openRepository(berth, files);
  page = await openWorkbench(berth, opened.spaceId);
  await waitForText(page, 'main', 'footer');
  await press(page, 'Control+Shift+KeyG');
  await page.waitForSelector('[aria-label="Commit message"]');
  return opened;
}

async function runCommand(title: string) {
  await page.keyboard.press('F1');
  await page.locator('[role="dialog"] input').fill(`>${title}`);
  await page.locator(`[role="option"] ::-p-text(${title})`).click();
}

test('a change shows up by itself, is staged by the hunk, and is committed once the hook lets it', async () => {
  const { repository } = await open({ 'src/a.txt': lines('a', 'f') });
  repository.write({ 'src/a.txt': lines('A', 'F') });
  await page.locator(row('src/a.txt, modified')).click();
  await page.locator('[data-hunk-action="Stage"]').click();
  await page.waitForSelector(row('src/a.txt, staged, modified'));
  expect(repository.git('show', ':src/a.txt')).toBe(lines('A', 'f'));

  repository.script('.git/hooks/pre-commit', 'echo "2 lint errors"; exit 1');
  await page.type('[aria-label="Commit message"]', 'Shout');
  await press(page, 'Control+Enter');
  await waitForText(page, '2 lint errors', '[role="alert"]');
  await page.reload();
  await page.waitForSelector(`${row('src/a.txt, modified')}[aria-selected="true"]`);
  rmSync(join(repository.path, '.git/hooks/pre-commit'));
  await click(page, 'button', 'Commit');
  await page.waitForSelector(row('src/a.txt, staged, modified'), { hidden: true });

  await click(page, 'button', 'History');
  await waitForText(page, 'Shout', '[role="option"]');
  await waitForText(page, 'A', '[data-pane="git-log"] .view-line');
  repository.git('switch', '--create', 'made/elsewhere');
  await waitForText(page, 'made/elsewhere', 'footer');
});

test('a discard asks first and is undone, and a checkpoint is restored after a preview', async () => {
  const { repository } = await open({ 'a.txt': 'old\n' });
  repository.write({ 'a.txt': 'new\n' });
  await click(page, 'button', 'Discard all…');
  await waitForText(page, 'Discard all changes?');
  expect(repository.read('a.txt')).toBe('new\n');
  await inDialog('Discard');
  await waitForText(page, 'No changes');
  await click(page, 'button', 'Undo');
  await page.waitForSelector(row('a.txt, modified'));

  repository.write({ 'a.txt': 'newer\n', 'extra.txt': '' });
  await page.locator('::-p-aria([name="Checkpoints"])').click();
  await page.locator('[data-row] ::-p-text(Before discarding a.txt)').click();
  await click(page, 'button', 'Restore all…');
  await waitForText(page, 'extra.txt', '[role$="dialog"]');
  await page.keyboard.press('Enter');
  await until(() => !existsSync(join(repository.path, 'extra.txt')));
});

test('a merge leads to its conflict, which is settled and committed', async () => {
  const { repository } = await open({ 'a.txt': lines('a', 'f') });
  repository.git('switch', '--create', 'topic');
  repository.commit('Theirs', { 'a.txt': lines('theirs', 'f') });
  repository.git('switch', 'main');
  repository.commit('Ours', { 'a.txt': lines('ours', 'f') });
  await runCommand('Merge branch');
  await page.locator('[role="option"] ::-p-text(topic)').click();
  await click(page, 'button', 'Keep theirs');
  await click(page, 'button', 'Commit merge');
  await until(() => repository.git('log', '-1', '--format=%s') === "Merge branch 'topic'\n");
  expect(repository.read('a.txt')).toBe(lines('theirs', 'f'));
});

test('a file that git does not merge offers both sides', async () => {
  const { repository, projectId } = await open({ '.gitattributes': 'lock -merge\n', lock: 'first\n' });
  repository.git('switch', '--create', 'topic');
  repository.commit('Theirs', { lock: 'theirs\n' });
  repository.git('switch', 'main');
  repository.commit('Ours', { lock: 'ours\n' });
  await berth.call('git_merge', { projectId, ref: 'topic' });
  await page.locator('[aria-label="Changes"] [role="treeitem"][aria-label^="lock"]').click();
  await waitForText(page, 'This file holds only our version');
  await click(page, 'button', 'Keep theirs');
  await until(() => repository.read('lock') === 'theirs\n');
});

test('the editor marks unsaved changes in its gutter, and tells who wrote the other lines', async () => {
  await open({ 'a.txt': lines('a', 'f') });
  await press(page, 'Control+Shift+KeyE');
  await page.locator('[data-part] [role="treeitem"] ::-p-text(a.txt)').click();
  await page.locator('.view-line').click();
  await waitForText(page, 'Tester', '.git-blame');
  await page.keyboard.type('!');
  await page.waitForSelector('.git-modified');
  await runCommand('Toggle file blame');
  await waitForText(page, 'Not committed yet', '.git-blame-column');
  await waitForText(page, 'Tester: First', '.git-blame-column');
});

test('a commit with no identity asks for one in a single form, and then goes through', async () => {
  const { repository } = await open({ 'a.txt': '1' });
  repository.git('config', '--remove-section', 'user');
  repository.git('config', 'user.useConfigOnly', 'true');
  repository.write({ 'a.txt': '2' });
  await page.waitForSelector(row('a.txt, modified'));
  await page.type('[aria-label="Commit message"]', 'Second');
  await press(page, 'Control+Enter');
  await page.waitForSelector('[role="dialog"] input:focus');
  await page.keyboard.type('Skipper');
  await press(page, 'Tab');
  await page.keyboard.type('skipper@example.com\n');
  await until(() => repository.git('log', '-1', '--format=%s %an %ae') === 'Second Skipper skipper@example.com\n');
});

test("a remote's request for a password is answered in a dialog, and reaches no log", async () => {
  const { repository } = await open({ 'a.txt': '1' });
  repository.git('update-server-info');
  const remote = createServer(({ url = '', headers }, response) => {
    const file = join(repository.path, '.git', url.replace(/\?.*/, ''));
    if (headers.authorization !== `Basic ${btoa('me:open sesame')}`)
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    else if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  defer(() => remote.close());
  await once(remote, 'listening');
  repository.git('remote', 'add', 'origin', `http://127.0.0.1:${(remote.address() as AddressInfo).port}`);

  await runCommand('Fetch');
  await waitForText(page, 'Username for');
  await inDialog('Cancel');
  await waitForText(page, 'got no answer', '[role="alert"]');
  await runCommand('Fetch');
  await page.locator('input[aria-label^="Username"]').fill('me');
  await inDialog('Continue');
  await page.locator('input[type="password"]').fill('open sesame');
  await inDialog('Continue');
  await until(() => repository.git('branch', '--remotes').includes('origin/main'));
  const audit = JSON.stringify(await berth.call('audit_list', {}));
  expect(audit).toContain('git_prompt_answer');
  expect(audit + berth.readLog()).not.toContain('sesame');
});

test('the explorer marks changes, and follows a tracked file in an ignored folder through a rebuild', async () => {
  const { repository, spaceId } = await openRepository(berth, { 'dist/lib/out.js': '1\n', 'a.txt': 'a\n' });
  repository.commit('Ignore', { '.gitignore': 'dist\n' });
  repository.write({ 'a.txt': 'b\n', 'new.txt': 'n\n' });
  page = await openWorkbench(berth, spaceId);
  await page.waitForSelector('[data-path="a.txt"].text-warning [data-letter="M"]');
  await page.waitForSelector('[data-path="new.txt"].text-success');
  await press(page, 'Control+Shift+KeyG');
  await page.waitForSelector(row('a.txt, modified'));
  repository.write({ 'dist/lib/out.js': '2\n' });
  await page.waitForSelector(row('dist/lib/out.js, modified'));
  rmSync(join(repository.path, 'dist'), { recursive: true });
  repository.write({ 'dist/lib/out.js': '1\n' });
  await page.waitForSelector(row('dist/lib/out.js, modified'), { hidden: true });
  repository.write({ 'dist/lib/out.js': '3\n' });
  await page.waitForSelector(row('dist/lib/out.js, modified'));
});
