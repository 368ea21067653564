// Opening a file and typing in it, beside code-server.
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';
import { type Timing, timeUntilPainted } from '../lib/in-page.ts';
import {
  besideCodeServer,
  median,
  newWindow,
  type Start,
  type Suite,
  scratchFolder,
  waitForText,
} from '../lib/index.ts';

/** Lets what a load started in the background finish before the next measure. */
const SETTLE_MS = 4000;
const FILES = 9;
const LINES = '.view-lines';
const KEYS = 20;

type Figures = Record<`${'first' | 'next' | 'tab' | 'key'}${'' | 'Frame'}`, number>;

function source(index: number): string {
  const lines = Array.from(
    { length: 500 },
    (_, line) => `export const value${line} = compute(${line * index}, 'item ${line}');`,
  );
  return [`// marker${index}`, ...lines].join('\n');
}

async function measure(browser: Browser, start: Start): Promise<Figures> {
  const workbench = await start(
    scratchFolder(Array.from({ length: FILES }, (_, index) => [`file${index}.ts`, source(index)])),
  );
  const page = await newWindow(browser);
  await page.goto(await workbench.link());
  await waitForText(page, workbench.tree, 'file0.ts');
  await delay(SETTLE_MS);
  const opens: Timing[] = [];
  for (let index = 0; index < FILES; index++) {
    const row = await page.waitForSelector(`${workbench.tree} ::-p-text(file${index})`);
    opens.push(await timeUntilPainted(page, 'pointerdown', LINES, `marker${index}`, async () => row?.click()));
    // The first five share a preview tab. From then on each is kept, so the next needs a tab of its own.
    if (index >= 4) await row?.click({ count: 2 });
    await delay(index === 0 ? SETTLE_MS : SETTLE_MS / 8);
  }
  await page.click('.view-line', { offset: { x: 400, y: 5 } });
  const keys: Timing[] = [];
  for (let count = 1; count <= KEYS; count++) {
    keys.push(await timeUntilPainted(page, 'keydown', LINES, 'z'.repeat(count), () => page.keyboard.press('z')));
    await delay(80);
  }
  await page.browserContext().close();
  await workbench.stop();
  const paint = (timings: Timing[]): number => median(timings.map((timing) => timing.paint));
  const frame = (timings: Timing[]): number => median(timings.map((timing) => timing.frame));
  const [first, next, tab] = [opens.slice(0, 1), opens.slice(1, 5), opens.slice(5)];
  return {
    ...{ first: paint(first), next: paint(next), tab: paint(tab), key: paint(keys) },
    ...{ firstFrame: frame(first), nextFrame: frame(next), tabFrame: frame(tab), keyFrame: frame(keys) },
  };
}

export const run: Suite = () =>
  besideCodeServer(measure, [
    ['first', 'Click to text painted, first file', 'ms', 0.5],
    ['next', 'Click to text painted, in the preview tab', 'ms', 0.5],
    ['tab', 'Click to text painted, in a new tab', 'ms', 0.5],
    ['key', 'Key to character painted', 'ms'],
    ['firstFrame', 'Click to a frame that starts with the text, first file', 'ms', 0.5],
    ['nextFrame', 'Click to a frame that starts with the text, in the preview tab', 'ms', 0.5],
    ['tabFrame', 'Click to a frame that starts with the text, in a new tab', 'ms', 0.5],
    ['keyFrame', 'Key to a frame that starts with the character', 'ms'],
  ]);
