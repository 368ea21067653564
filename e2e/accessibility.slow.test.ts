import { beforeAll, expect, test } from '@jest/globals';
import type { Page } from 'puppeteer-core';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { runFromPalette, tab } from './testing/shell.ts';
import { click, newWindow, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;
let spaceId: string;

beforeAll(async () => {
  berth = await startBerth();
  page = await openWorkbench(berth);
});

async function findingsOnceLoaded(window: Page): Promise<string[]> {
  await window.waitForSelector('[data-loading]', { hidden: true });
  return seriousFindings(window);
}

/** Clicks each match in turn, and gathers the findings of what it shows. */
async function findingsBehind(selector: string): Promise<string[]> {
  await page.waitForSelector(selector);
  const findings: string[] = [];
  for (const control of await page.$$(selector)) {
    await control.click();
    findings.push(...(await findingsOnceLoaded(page)));
  }
  return [...new Set(findings)];
}

test('the sign-in page and the first-run page have no serious finding', async () => {
  const visitor = await newWindow();
  await visitor.goto(berth.instance.url);
  await waitForText(visitor, 'Sign in to Berth');
  expect(await seriousFindings(visitor)).toEqual([]);
  await waitForText(page, 'Welcome to Berth');
  expect(await seriousFindings(page)).toEqual([]);
});

test('nor has a project with an editor and a terminal, its palette or a menu, in either theme', async () => {
  ({ spaceId } = await berth.openProject({ 'notes.ts': '// Tides\nexport const depth = 4;\n' }));
  await click(page, 'treeitem', 'notes.ts');
  await waitForText(page, 'depth', '.view-line');
  await press(page, 'Control+Backquote');
  await page.waitForSelector('.xterm');
  for (const theme of ['dark', 'light']) {
    await berth.call('settings_set', { key: 'workbench.theme', value: theme });
    await page.waitForSelector(`html[data-theme="${theme}"]`);
    expect(await findingsOnceLoaded(page)).toEqual([]);
    await press(page, 'F1');
    await page.waitForSelector('[role="option"]');
    expect(await seriousFindings(page)).toEqual([]);
    await press(page, 'Escape');
    await page.waitForSelector('[role="dialog"]', { hidden: true });
    await page.click(tab('notes.ts'), { button: 'right' });
    await page.waitForSelector('[role="menu"]');
    expect(await seriousFindings(page)).toEqual([]);
    await press(page, 'Escape');
    await page.waitForSelector('[role="menu"]', { hidden: true });
  }
});

test('nor has any sidebar view', async () => {
  expect(await findingsBehind('aside [data-view]')).toEqual([]);
});

test('F6 leads out of the terminal, and round every part', async () => {
  await page.click('.xterm');
  const visited = new Set<string | undefined>();
  const part = () =>
    page.evaluate(() => {
      const holder = document.activeElement?.closest<HTMLElement>('[data-part]');
      return holder?.dataset.pane ?? holder?.localName;
    });
  await until(async () => {
    await press(page, 'F6');
    visited.add(await part());
    return ['header', 'nav', 'section', 'editor', 'terminal'].every((name) => visited.has(name));
  });
});

test('on a tablet nothing overflows, and a long press opens a menu', async () => {
  const tablet = await openWorkbench(berth, spaceId);
  await tablet.setViewport({ width: 768, height: 1024, hasTouch: true, isMobile: true });
  const target = await tablet.waitForSelector(tab('notes.ts'));
  const overflows = await tablet.$$eval('html, header, footer', (all) => all.map((each) => each.scrollWidth > 768));
  expect(overflows).not.toContain(true);
  await target!.touchStart();
  await tablet.waitForSelector('[role="menu"]');
  await tablet.touchscreen.touchEnd();
  await (await tablet.waitForSelector('::-p-aria([role="menuitem"][name="Close tab"])'))!.tap();
  await page.waitForSelector(tab('notes.ts'), { hidden: true });
  await tablet.close();
});

test('no page of Settings or of the debug panel has a serious finding', async () => {
  await click(page, 'button', 'Settings');
  expect(await findingsBehind('[aria-label="Settings pages"] button')).toEqual([]);
  await runFromPalette(page, 'Open debug panel');
  expect(await findingsBehind('[data-pane="debug"] [aria-label="Section"] input')).toEqual([]);
});
