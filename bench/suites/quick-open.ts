// Finding a file by name among 50,000, beside code-server.
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';
import { timeUntilShown } from '../lib/in-page.ts';
import {
  launchBrowser,
  median,
  newWindow,
  ROUNDS,
  type Suite,
  scratchFolder,
  sourceFiles,
  startBerth,
  startCodeServer,
  type Workbench,
  waitForText,
} from '../lib/index.ts';

const SETTLE_MS = 4000;
const WANTED = [31337, 4242, 17005, 48999, 26011, 9876];

/** From the query's arrival in the field to its file in the list. */
async function measure(browser: Browser, workbench: Workbench, list: string): Promise<number[]> {
  const page = await newWindow(browser);
  await page.goto(await workbench.link());
  await waitForText(page, workbench.tree, 'packages');
  await delay(SETTLE_MS);
  const times: number[] = [];
  for (const number of WANTED) {
    await page.keyboard.down('Control');
    await page.keyboard.press('p');
    await page.keyboard.up('Control');
    await page.waitForSelector('input:focus');
    await delay(300);
    times.push(
      await timeUntilShown(page, 'input', list, `module${number}.ts`, () =>
        page.keyboard.sendCharacter(`mdl${number}`),
      ),
    );
    await page.keyboard.press('Escape');
    await delay(300);
  }
  await page.browserContext().close();
  await workbench.stop();
  return times;
}

export const run: Suite = async () => {
  const folder = scratchFolder(sourceFiles(50_000));
  const browser = await launchBrowser();
  const ours: number[][] = [];
  const theirs: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await measure(browser, await startBerth(folder), '[role="option"]'));
    theirs.push(await measure(browser, await startCodeServer(folder), '.quick-input-list'));
  }
  const parts = [
    ['first query', 0, 1],
    ['later queries', 1, WANTED.length],
  ] as const;
  return parts.map(([name, from, to]) => {
    const middle = (rounds: number[][]): number => median(rounds.flatMap((times) => times.slice(from, to)));
    return {
      measure: `Quick open among 50,000 files, ${name}`,
      unit: 'ms',
      berth: middle(ours),
      against: { name: 'code-server', value: middle(theirs) },
      target: { atMost: 0.5 },
    };
  });
};
