import type { Browser, Page } from 'puppeteer-core';
import { launchBrowser } from './chromium.ts';
import { median, ROUNDS, type Row } from './suite.ts';
import { startBerth, startCodeServer, type Workbench } from './workbenches.ts';

export type Start = (folder: string) => Promise<Workbench>;

/** Measures Berth and code-server in turns, and gives one row of medians for each figure. */
export async function besideCodeServer<Key extends string>(
  measure: (browser: Browser, start: Start) => Promise<Record<Key, number>>,
  rows: readonly (readonly [key: Key, measure: string, unit: string, atMost?: number])[],
): Promise<Row[]> {
  const browser = await launchBrowser();
  const ours: Record<Key, number>[] = [];
  const theirs: Record<Key, number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await measure(browser, startBerth));
    theirs.push(await measure(browser, startCodeServer));
  }
  return rows.map(([key, name, unit, atMost]) => ({
    measure: name,
    unit,
    berth: median(ours.map((figures) => figures[key])),
    against: { name: 'code-server', value: median(theirs.map((figures) => figures[key])) },
    ...(atMost !== undefined && { target: { atMost } }),
  }));
}

/** Opens a terminal by the shortcut that both workbenches share, and waits for its prompt. */
export async function showTerminal(page: Page): Promise<void> {
  await page.keyboard.down('Control');
  await page.keyboard.press('Backquote');
  await page.keyboard.up('Control');
  await page.waitForFunction('/[#$]/.test(document.querySelector(".xterm-rows")?.textContent ?? "")');
}
