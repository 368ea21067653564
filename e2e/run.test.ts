import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { APP } from '../server/features/process/testing/fixtures.ts';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { runFromPalette } from './testing/shell.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;
beforeAll(async () => {
  berth = await startBerth({ env: { PORT: '0', npm_config_update_notifier: 'false' } });
  page = await openWorkbench(berth);
});

const tabTitled = (title: string) =>
  until(async () => (await berth.call('browser_tabs', {})).tabs.find((each) => each.title === title));

test('two clicks lead from the first-run page to a running site, which reloads when it is edited', async () => {
  await page.locator('button ::-p-text(New project)').click();
  await waitForText(page, 'Vite + React');
  expect(await seriousFindings(page)).toEqual([]);
  await click(page, 'button', 'Create and run');
  await tabTitled('My site');
  await waitForText(page, 'Serving', '.xterm-rows');
  await until(() => {
    writeFiles(join(berth.env.HOME!, 'projects/my-app'), { 'index.html': '<title>Edited</title>' });
    return until(async () => (await berth.call('browser_tabs', {})).tabs[0]?.title === 'Edited', 2000);
  });
});

test('the folder picker completes a path and opens it', async () => {
  const parent = scratchFolder({
    'other/a': '',
    ...Object.fromEntries(Object.entries(APP).map(([name, text]) => [`Café app/${name}`, text])),
  });
  await runFromPalette(page, 'Open folder');
  await page.waitForSelector('[aria-label="Folder path"]:focus');
  await page.locator('[aria-label="Folder path"]').fill(`${parent}/caf`);
  await page.waitForFunction(() => document.querySelector('[aria-label="Folders"]')?.textContent === 'Café app');
  expect(await seriousFindings(page)).toEqual([]);
  await press(page, 'Enter');
  await waitForText(page, 'There is no folder at', '[role="alert"]');
  await press(page, 'Tab');
  await press(page, 'Enter');
  await waitForText(page, 'server.js', '[role="tree"]');
});

test('Run shows the output, opens the page without taking the focus, and reports a crash', async () => {
  await runFromPalette(page, 'Edit configurations');
  await page.locator('textarea[placeholder="PORT=3000"]').fill('# a comment\nGREETING="from the dialog"');
  expect(await seriousFindings(page)).toEqual([]);
  await click(page, 'button', 'Save');
  await page.waitForSelector('[role="dialog"]', { hidden: true });

  await click(page, 'button', 'Run');
  await waitForText(page, 'Local:', '.xterm-rows');
  const { url } = await tabTitled('Demo');
  expect(await page.evaluate(() => document.activeElement?.textContent)).toBe('dev');
  expect(await (await fetch(url)).text()).toContain('hello from the dialog');
  await waitForText(page, `Port ${new URL(url).port}`, '[data-tip="Listening ports"]');

  await fetch(`${url}crash`).catch(() => {});
  await waitForText(page, 'Exited with code 3');
  await waitForText(page, 'the disk is on fire', '.xterm-rows');
  await click(page, 'button', 'Run again');
  await waitForText(page, 'Ready', 'output');
  await click(page, 'button', 'Stop');
  await waitForText(page, 'Stopped', 'output');
  expect(page.errors).toEqual([]);
});
