// Start-up, reload, transfer size and idle memory, beside code-server.
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser, Page } from 'puppeteer-core';
import {
  besideCodeServer,
  countingRelay,
  median,
  memoryMiB,
  newWindow,
  type Start,
  type Suite,
  scratchFolder,
  showTerminal,
  timed,
  type Workbench,
  waitForText,
} from '../lib/index.ts';

/** Lets what a load started in the background finish before the next measure. */
const SETTLE_MS = 2000;
const IDLE_MS = 8000;
const RELOADS = 3;

type Figures = Record<'start' | 'reload' | 'bytes' | 'memory', number>;

async function measure(browser: Browser, start: Start): Promise<Figures> {
  const folder = scratchFolder(Array.from({ length: 20 }, (_, index) => [`file-${index}.txt`, 'hello\n']));
  const page = await newWindow(browser);
  await delay(SETTLE_MS / 2);
  const startedAt = performance.now();
  const workbench = await start(folder);
  const show = async (window: Page, load: Promise<unknown>): Promise<void> => {
    await load;
    await waitForText(window, workbench.tree, 'file-0.txt');
  };
  await show(page, page.goto(await workbench.link(), { waitUntil: 'domcontentloaded' }));
  const startMs = performance.now() - startedAt;

  const reloads: number[] = [];
  for (let round = 0; round < RELOADS; round++) {
    await delay(SETTLE_MS);
    reloads.push(await timed(() => show(page, page.reload({ waitUntil: 'domcontentloaded' }))));
  }

  // Counted in a window with an empty cache, through a relay that would slow the timings.
  const relay = await countingRelay(await workbench.link());
  const fresh = await newWindow(browser);
  await show(fresh, fresh.goto(relay.url, { waitUntil: 'domcontentloaded' }));
  const bytes = relay.bytes();
  await fresh.browserContext().close();
  await page.browserContext().close();
  await workbench.stop();
  return {
    start: startMs,
    reload: median(reloads),
    bytes: bytes / 1000,
    memory: await idleMemory(browser, await start(folder)),
  };
}

/** On a server of its own, which has seen only the one client. */
async function idleMemory(browser: Browser, workbench: Workbench): Promise<number> {
  const page = await newWindow(browser);
  await page.goto(await workbench.link());
  await waitForText(page, workbench.tree, 'file-0.txt');
  await delay(SETTLE_MS);
  await showTerminal(page);
  await delay(IDLE_MS);
  const memory = memoryMiB(workbench.pid);
  await page.browserContext().close();
  await workbench.stop();
  return memory;
}

export const run: Suite = () =>
  besideCodeServer(measure, [
    ['start', 'Spawn to file tree on screen', 'ms', 0.4],
    ['reload', 'Reload to file tree', 'ms', 0.25],
    ['bytes', 'Bytes sent until the file tree shows', 'KB', 0.1],
    ['memory', 'Idle memory (PSS), one client, one terminal', 'MiB', 0.4],
  ]);
