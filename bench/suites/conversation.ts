// A long conversation against a short one, and typing while a reply streams against typing at rest.
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import {
  launchBrowser,
  median,
  newWindow,
  PARAGRAPH,
  percentile,
  ROUNDS,
  type Row,
  type Suite,
  scratchFolder,
  showTerminal,
  startBerth,
  startModel,
  storeConversation,
  waitForText,
} from '../lib/index.ts';

const LONG = 10_000;
/** A screenful or so. */
const SHORT = 30;
const KEYS = 80;
const KEY_GAP_MS = 40;
/** A word every 5 ms: faster than most models write. */
const PACE_MS = 5;
/** Long enough for the next key to be the first of a new burst. */
const SETTLE_MS = 1200;
const PLACES = { composer: 'textarea[aria-label=Message]', editor: '.view-lines', terminal: '.xterm-screen' };
type Place = keyof typeof PLACES;

/** From a click in the list to the frame that shows the last message. */
function open(page: Page, title: string): Promise<number> {
  return page.evaluate(async (wanted) => {
    const row = [...document.querySelectorAll<HTMLElement>('[data-row]')].find(
      ({ textContent }) => textContent === wanted,
    );
    const startedAt = performance.now();
    row?.click();
    while (![...document.querySelectorAll('[role=log] .markdown:last-child')].at(-1)?.textContent?.includes(wanted)) {
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - startedAt;
  }, title);
}

/** From each key to the end of the next frame, or in the terminal, of the frame that draws its echo. */
async function type(page: Page, place: Place): Promise<number[]> {
  await page.click(PLACES[place]);
  await delay(SETTLE_MS);
  const samples = await page.evaluateHandle((isEchoed) => {
    const found: number[] = [];
    const unechoed: number[] = [];
    const listening = new AbortController();
    window.addEventListener(
      'keydown',
      ({ timeStamp }) => {
        if (isEchoed) unechoed.push(timeStamp);
        else requestAnimationFrame(() => setTimeout(() => found.push(performance.now() - timeStamp)));
      },
      { capture: true, signal: listening.signal },
    );
    const rows = isEchoed ? document.querySelector('.xterm-rows') : null;
    let shown = rows?.textContent.split('z').length ?? 0;
    const observer = new MutationObserver(() => {
      const before = shown;
      shown = rows?.textContent.split('z').length ?? 0;
      for (const keyAt of unechoed.splice(0, shown - before)) setTimeout(() => found.push(performance.now() - keyAt));
    });
    if (rows) observer.observe(rows, { childList: true, subtree: true, characterData: true });
    listening.signal.addEventListener('abort', () => observer.disconnect());
    return { found, listening };
  }, place === 'terminal');
  await page.keyboard.type(place === 'terminal' ? 'z'.repeat(KEYS) : 'typing, '.repeat(KEYS / 8), {
    delay: KEY_GAP_MS,
  });
  await delay(100);
  return samples.evaluate(({ found, listening }) => {
    listening.abort();
    return found;
  });
}

export const run: Suite = async () => {
  const model = await startModel();
  const berth = await startBerth(scratchFolder([['notes.txt', 'Notes']]));
  await berth.call('model_provider_add', { name: 'bench', kind: 'openai-compatible', baseUrl: model.baseUrl });
  await storeConversation(berth, 'Long', LONG);
  const agentId = await storeConversation(berth, 'Short', SHORT);
  const page = await newWindow(await launchBrowser());
  await page.goto(await berth.link());
  await page.locator('[aria-label="Agents"]').click();
  await waitForText(page, '[data-rows]', 'Long');

  const opening = { Long: [] as number[], Short: [] as number[] };
  for (let round = -1; round < ROUNDS; round++) {
    for (const title of ['Long', 'Short'] as const) {
      const ms = await open(page, title);
      if (round >= 0) opening[title].push(ms);
      await page.$eval('[data-tab-close]', (button) => (button as HTMLElement).click());
      await page.waitForSelector('[role=log]', { hidden: true });
    }
  }

  await berth.call('space_open_pane', { spaceId: berth.spaceId, kind: 'editor', key: 'notes.txt', title: 'notes.txt' });
  await waitForText(page, PLACES.editor, 'Notes');
  await showTerminal(page);
  await open(page, 'Short');
  const typing: Row[] = [];
  for (const place of Object.keys(PLACES) as Place[]) {
    const atRest = await type(page, place);
    model.script({ text: [`Streaming ${place}\n\n`, ...PARAGRAPH.repeat(400).split(/(?<= )/)], paceMs: PACE_MS });
    await berth.call('agent_send', { agentId, text: 'Explain at length' });
    await waitForText(page, '[role=log]', `Streaming ${place}`);
    const streaming = await type(page, place);
    if ((await berth.call('agent_read', { agentId, limit: 1 })).conversation.state !== 'working')
      throw new Error('The reply ended before the typing did.');
    await berth.call('agent_stop', { agentId });
    for (const percent of [50, 95]) {
      typing.push({
        measure: `Key to frame in the ${place} while a reply streams, p${percent}`,
        unit: 'ms',
        berth: percentile(streaming, percent / 100),
        against: { name: 'at rest', value: percentile(atRest, percent / 100) },
        target: { atMost: 1.5 },
      });
    }
  }

  return [
    {
      measure: 'Open a conversation of 10,000 messages',
      unit: 'ms',
      berth: median(opening.Long),
      against: { name: `${SHORT} messages`, value: median(opening.Short) },
      target: { atMost: 1.2 },
    },
    ...typing,
  ];
};
