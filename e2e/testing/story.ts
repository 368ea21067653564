import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from '@jest/globals';
import { scratchFolder, type TestBerth, until } from '../../server/testing/index.ts';
import { BrowserPane } from './browser-pane.ts';
import { press, type Workbench, waitForText } from './workbench.ts';

/** A project as `npm create vite` makes it. Its packages are links to Berth's own, so that no network is needed. */
export function createViteProject(): string {
  const parent = scratchFolder();
  execFileSync(
    process.execPath,
    [resolve('node_modules/create-vite/index.js'), 'my-app', '--template', 'vanilla-ts', '--no-interactive'],
    { cwd: parent },
  );
  const path = join(parent, 'my-app');
  for (const name of ['vite', 'typescript', '.bin/vite']) {
    mkdirSync(join(path, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(path, 'node_modules', name));
  }
  return path;
}

/** Berth's main job, done as a person does it, on a server that was started with that project. */
export async function playMainStory(berth: TestBerth, page: Workbench, path: string): Promise<void> {
  const clickText = (selector: string, text: string): Promise<void> =>
    page.locator(`${selector} ::-p-text(${text})`).click();
  await page.goto(berth.instance.loginUrl);
  await clickText('[role="tree"]', 'src');
  await clickText('[role="tree"]', 'main.ts');
  await waitForText(page, 'style.css', '.view-lines');
  await waitForText(page, 'Spaces: 2');

  await press(page, 'Control+Backquote');
  await page.waitForSelector('.xterm-helper-textarea:focus');
  await page.keyboard.type('echo sum-$((40+2))\n');
  await waitForText(page, 'sum-42', '.xterm-rows');

  await page.locator('button::-p-text(Run)').click();
  const { tabId } = await until(async () => (await berth.call('browser_tabs', {})).tabs[0]);
  const app = new BrowserPane(berth, page, tabId);
  await app.sees('document.querySelector("button")?.textContent', 'Count is 0');
  await app.click('button');
  await app.sees('document.querySelector("button").textContent', 'Count is 1');

  const { projectId } = await berth.call('project_open', { path });
  const lines = readFileSync(join(path, 'src/main.ts'), 'utf8').split('\n');
  await berth.call('workspace_show_file', {
    projectId,
    path: 'src/main.ts',
    line: lines.findIndex((line) => line.includes('<h1>')) + 1,
  });
  await page.waitForSelector('[aria-label="Text of src/main.ts"]:focus');
  await press(page, 'End');
  await page.keyboard.type('<input/>');
  await press(page, 'Control+KeyS');
  await app.sees('document.querySelectorAll("input").length', 1);
  await app.click('input');
  await page.keyboard.type('Hello, Berth');
  await app.sees('document.querySelector("input").value', 'Hello, Berth');

  await page.reload();
  await waitForText(page, '<input/>', '.view-lines');
  await page.waitForSelector('[aria-label="Address"]');
  await waitForText(page, 'Local:', '.xterm-rows');
  await page.click('[role="tab"][aria-label="bash"]');
  await waitForText(page, 'sum-42', '.xterm-rows');
  expect(page.errors).toEqual([]);
}
