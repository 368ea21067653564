// Finding a file by name among 50,000, beside code-server.
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';
import { type Timing, timeUntilPainted } from '../lib/in-page.ts';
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
async function measure(browser: Browser, workbench: Workbench, list: string): Promise<Timing[]> {
  const page = await newWindow(browser);
  await page.goto(await workbench.link());
  await waitForText(page, workbench.tree, 'packages');
  await delay(SETTLE_MS);
  const times: Timing[] = [];
  for (const number of WANTED) {
    await page.keyboard.down('Control');
    await page.keyboard.press('p');
    await page.keyboard.up('Control');
    await page.waitForSelector('input:focus');
    await delay(300);
    times.push(
      await timeUntilPainted(page, 'input', list, `module${number}.ts`, () =>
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
  const ours: Timing[][] = [];
  const theirs: Timing[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await measure(browser, await startBerth(folder), '[role="option"]'));
    theirs.push(await measure(browser, await startCodeServer(folder), '.quick-input-list'));
  }
  const parts = [
    ['first query', 0, 1],
    ['later queries', 1, WANTED.length],
  ] as const;
  const ends = [
    ['paint', 'painted'],
    ['frame', 'to a frame that starts with the file'],
  ] as const;
  return ends.flatMap(([end, words]) =>
    parts.map(([name, from, to]) => {
      const middle = (rounds: Timing[][]): number =>
        median(rounds.flatMap((times) => times.slice(from, to).map((timing) => timing[end])));
      return {
        measure: `Quick open among 50,000 files, ${name}, ${words}`,
        unit: 'ms',
        berth: middle(ours),
        against: { name: 'code-server', value: middle(theirs) },
        target: { atMost: 0.5 },
      };
    }),
  );
};
