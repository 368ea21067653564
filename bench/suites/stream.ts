// A streamed browser tab, against a bare screencast and through a slow link.
import { on, once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';
import {
  type BenchBerth,
  launchBrowser,
  listenOnLoopback,
  median,
  newWindow,
  type Row,
  type Suite,
  scratchFolder,
  startBerth,
  timed,
  VIEWPORT,
} from '../lib/index.ts';
import { slowLink } from './stream/slow-link.ts';
import { bareScreencast, berthStream, type Source } from './stream/sources.ts';

const KEYS = 30;
const SETTLE_MS = 1000;
const COUNT_MS = 3000;
/** A blank frame is smaller than this, and one with text is larger, at any quality. */
const BLANK_BYTES = 9000;

const TEXT = `<p>${'The quick brown fox jumps over the lazy dog. '.repeat(40)}</p>`;
const PAGES: Record<string, string> = {
  '/input': `<h1 id=out>0</h1>${TEXT}<script>let n = 0; onkeydown = () => { out.textContent = ++n }</script>`,
  '/animation': `<div id=box style="width:200px;height:200px;background:teal"></div>${TEXT}
    <script>(function f(t) { box.style.marginLeft = t / 4 % 1000 + 'px'; requestAnimationFrame(f) })(0)</script>`,
  '/long': `${TEXT.repeat(400)}<script>onkeydown = () => { document.body.style.opacity = 0 }</script>`,
};

async function keyToFrame(sources: Source[]): Promise<number[]> {
  await delay(SETTLE_MS);
  const samples = sources.map((): number[] => []);
  for (let round = 0; round < KEYS; round++) {
    for (const [index, { frames, press }] of sources.entries()) {
      await delay(30 + (round % 17));
      samples[index]?.push(await timed(() => Promise.all([once(frames, 'frame'), press('a')])));
    }
  }
  for (const source of sources) await source.close();
  return samples.map(median);
}

async function rate(count: () => number | Promise<number>): Promise<number> {
  await delay(SETTLE_MS);
  const before = await count();
  const ms = await timed(() => delay(COUNT_MS));
  return (((await count()) - before) * 1000) / ms;
}

async function framesDrawn(berth: BenchBerth, browser: Browser, url: string): Promise<Row> {
  const bare = await bareScreencast(browser, url);
  let received = 0;
  bare.frames.on('frame', () => received++);
  const floor = await rate(() => received);
  await bare.close();

  const { tabId } = await berth.call('tab_open', { url, spaceId: berth.spaceId });
  const page = await newWindow(browser);
  // Room for the workbench around a picture of the floor's size.
  await page.setViewport({ width: VIEWPORT.width + 320, height: VIEWPORT.height + 140 });
  await page.goto(await berth.link());
  await page.waitForSelector('[data-stage]:not([hidden])');
  await page.evaluate(`drawn = 0; {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...rest) { drawn++; drawImage.apply(this, rest) };
  }`);
  const drawn = await rate(async () => Number(await page.evaluate('drawn')));
  await page.browserContext().close();
  await berth.call('tab_close', { tabId });
  return {
    measure: 'Frames drawn in the workbench',
    unit: 'fps',
    berth: drawn,
    against: { name: 'bare screencast', value: floor },
    target: { atLeast: 0.5 },
  };
}

/** Scrolls for a while, then times a key that blanks the page: all that is queued must arrive before its frame. */
async function lagAfterScrolling(berth: BenchBerth, url: string, origin: string, ms: number): Promise<number> {
  const source = await berthStream(berth, url, { origin });
  const wheel = setInterval(
    () => source.send({ type: 'wheel', x: 400, y: 400, deltaX: 0, deltaY: 23, modifiers: 0 }),
    16,
  );
  await delay(ms);
  clearInterval(wheel);
  const lag = await timed(async () => {
    source.press('a');
    for await (const [bytes] of on(source.frames, 'frame')) if (bytes < BLANK_BYTES) return;
  });
  await source.close();
  return lag;
}

export const run: Suite = async () => {
  const server = createServer(({ url = '' }, response) =>
    response.setHeader('content-type', 'text/html').end(PAGES[url]),
  );
  const site = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const [berth, browser] = [await startBerth(scratchFolder()), await launchBrowser()];

  const [floor = 0, ...ours] = await keyToFrame([
    await bareScreencast(browser, `${site}/input`),
    await berthStream(berth, `${site}/input`),
    await berthStream(berth, `${site}/input`, { pixelRatio: 2 }),
  ]);
  const rows: Row[] = ours.map((ms, index) => ({
    ...{ measure: `Key to frame, pixel ratio ${index + 1}`, unit: 'ms', berth: ms },
    ...{ against: { name: 'bare screencast', value: floor }, target: { atMost: 1.5 } },
  }));
  rows.push(await framesDrawn(berth, browser, `${site}/animation`));

  const origin = await slowLink(berth.url, 50, 10);
  const early = await lagAfterScrolling(berth, `${site}/long`, origin, 1000);
  const late = await lagAfterScrolling(berth, `${site}/long`, origin, 8000);
  const measure = 'Key to frame after 8 s of scrolling, 50 ms each way at 10 Mbit/s';
  return [
    ...rows,
    { measure, unit: 'ms', berth: late, against: { name: 'after 1 s', value: early }, target: { atMost: 1.2 } },
  ];
};
