// A large `cat` and key echo, alone and beside a flood, against code-server.
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser, Page } from 'puppeteer-core';
import {
  type BenchBerth,
  launchBrowser,
  median,
  newWindow,
  percentile,
  ROUNDS,
  type Suite,
  scratchFolder,
  showTerminal,
  startBerth,
  startCodeServer,
  timed,
  type Workbench,
  waitForText,
} from '../lib/index.ts';

const ROWS = '.xterm-rows';
const KEYS = 40;
const SETTLE_MS = 2000;
const FILE_BYTES = 20_000_000;

function bigText(): string {
  let text = '';
  for (let line = 0; text.length < FILE_BYTES; line++)
    text += `${line} ${'the quick brown fox jumps '.repeat(1 + (line % 5))}\n`;
  return text;
}

async function openTerminal(browser: Browser, workbench: Workbench): Promise<Page> {
  const page = await newWindow(browser);
  await page.goto(await workbench.link());
  await waitForText(page, workbench.tree, 'big.txt');
  await delay(SETTLE_MS);
  await showTerminal(page);
  // code-server draws the prompt before its terminal has the focus.
  await delay(SETTLE_MS);
  await page.click('.xterm-screen');
  await page.keyboard.type("PS1=ready'>'; clear\n");
  await waitForText(page, ROWS, 'ready>');
  await delay(SETTLE_MS);
  return page;
}

/** From keydown to the echoed character being in the terminal's DOM, timed inside the page. */
async function keyEcho(page: Page): Promise<number[]> {
  const samples: number[] = [];
  for (let count = 1; count <= KEYS; count++) {
    await page.evaluate(`void (window.echoed = new Promise((resolve) => {
      let start;
      addEventListener('keydown', (event) => { start = event.timeStamp; }, { capture: true, once: true });
      const rows = document.activeElement.closest('.xterm').querySelector('${ROWS}');
      new MutationObserver((_, observer) => {
        if (!rows.textContent.includes('ready>${'z'.repeat(count)}')) return;
        observer.disconnect();
        resolve(performance.now() - start);
      }).observe(rows, { childList: true, subtree: true, characterData: true });
    }))`);
    await page.keyboard.press('z');
    samples.push((await page.evaluate('window.echoed')) as number);
    await delay(60 + ((count * 7) % 17));
  }
  for (let count = 0; count < KEYS; count++) await page.keyboard.press('Backspace');
  return samples;
}

async function catTime(page: Page): Promise<number> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await page.keyboard.type(`cat big.txt; echo END$((${round}+1))`);
    samples.push(
      await timed(() => page.keyboard.press('Enter').then(() => waitForText(page, ROWS, `END${round + 1}`))),
    );
    await delay(SETTLE_MS / 2);
  }
  return median(samples);
}

/** The flood is on screen too, in a split beside the terminal that is typed into. */
async function echoBesideFlood(page: Page, { call, projectId, spaceId }: BenchBerth): Promise<number[]> {
  const { terminalId } = await call('terminal_create', { projectId, show: false });
  await call('space_open_pane', { spaceId, kind: 'terminal', key: terminalId, title: 'Flood', placement: 'main' });
  await call('terminal_write', { terminalId, data: "yes flo''od\r" });
  await waitForText(page, ROWS, 'flood');
  await page.locator('::-p-text(ready>)').click();
  return keyEcho(page);
}

export const run: Suite = async () => {
  const browser = await launchBrowser();
  const folder = scratchFolder([['big.txt', bigText()]]);
  const codeServer = await startCodeServer(folder);
  const peerPage = await openTerminal(browser, codeServer);
  const [peerEcho, peerCat] = [await keyEcho(peerPage), await catTime(peerPage)];
  await peerPage.close();
  await codeServer.stop();

  const berth = await startBerth(folder);
  const page = await openTerminal(browser, berth);
  const [echo, cat, flooded] = [await keyEcho(page), await catTime(page), await echoBesideFlood(page, berth)];
  const name = 'code-server';
  return [
    { measure: '`cat` of 20 MB', unit: 'ms', berth: cat, against: { name, value: peerCat }, target: { atMost: 0.5 } },
    ...[0.5, 0.95].flatMap((share) => {
      const measure = `Key to echo, p${share * 100}`;
      const against = { name, value: percentile(peerEcho, share) };
      return [
        { measure, unit: 'ms', berth: percentile(echo, share), against, target: { atMost: 1 } },
        {
          measure: `${measure}, beside a flood`,
          unit: 'ms',
          berth: percentile(flooded, share),
          against: { ...against, name: `${name}, no flood` },
          target: { atMost: 2 },
        },
      ];
    }),
  ];
};
