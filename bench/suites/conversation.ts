// A long conversation against a short one, and typing while a reply streams against typing at rest.
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import type { Page } from 'puppeteer-core';
import { ScriptedModel } from '../../server/features/model/testing/scripted-model.ts';
import {
  type BenchBerth,
  defer,
  launchBrowser,
  median,
  newWindow,
  percentile,
  ROUNDS,
  type Row,
  type Suite,
  scratchFolder,
  startBerth,
  waitForText,
} from '../lib/index.ts';

const LONG = 10_000;
/** A screenful or so. */
const SHORT = 30;
const KEYS = 80;
const KEY_GAP_MS = 40;
/** A word every 5 ms: faster than most models write. */
const PACE_MS = 5;
const PARAGRAPH =
  'The **handler** in `src/cart.ts` reads the total first, and then:\n\n- applies the discount\n- rounds it\n\n```ts\nconst total = round(sum - discount);\n```\n\n';

/** Stores the messages directly: holding 5,000 turns would take far longer than the measurement. */
async function seed(berth: BenchBerth, title: string, count: number): Promise<string> {
  const { agentId } = await berth.call('agent_create', { projectId: berth.projectId, model: 'bench/scripted', title });
  const db = new Sqlite(join(berth.home, 'berth.db'));
  const insert = db.prepare('INSERT INTO TranscriptEntry (agentId, seq, kind, text, data) VALUES (?, ?, ?, ?, ?)');
  db.transaction(() => {
    for (let seq = 1; seq <= count; seq++) {
      const [kind, text, data] =
        seq % 2 ? ['user', 'Why is the total wrong?', { attached: [], context: '' }] : ['assistant', PARAGRAPH, {}];
      insert.run(
        agentId,
        seq,
        kind,
        `${text} ${seq === count ? title : ''}`,
        JSON.stringify({ at: Date.now(), ...data }),
      );
    }
  })();
  db.close();
  return agentId;
}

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

/** From each key to the end of the next frame. */
async function type(page: Page): Promise<number[]> {
  const samples = await page.evaluateHandle(() => {
    const found: number[] = [];
    window.onkeydown = ({ timeStamp }): void =>
      void requestAnimationFrame(() => setTimeout(() => found.push(performance.now() - timeStamp)));
    return found;
  });
  await page.type('textarea[aria-label=Message]', 'typing, '.repeat(KEYS / 8), { delay: KEY_GAP_MS });
  await delay(100);
  return samples.jsonValue();
}

export const run: Suite = async () => {
  const model = await ScriptedModel.start();
  defer(() => model.close());
  const berth = await startBerth(scratchFolder([['README.md', '']]));
  await berth.call('model_provider_add', { name: 'bench', kind: 'openai-compatible', baseUrl: model.baseUrl });
  await seed(berth, 'Long', LONG);
  const agentId = await seed(berth, 'Short', SHORT);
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

  await open(page, 'Short');
  const atRest = await type(page);
  model.script({ text: ['Streaming\n\n', ...PARAGRAPH.repeat(400).split(/(?<= )/)], paceMs: PACE_MS });
  await berth.call('agent_send', { agentId, text: 'Explain at length' });
  await waitForText(page, '[role=log]', 'Streaming');
  const streaming = await type(page);
  if ((await berth.call('agent_read', { agentId, limit: 1 })).conversation.state !== 'working')
    throw new Error('The reply ended before the typing did.');

  const typing = (name: string, share: number): Row => ({
    measure: `Key to frame while a reply streams, ${name}`,
    unit: 'ms',
    berth: percentile(streaming, share),
    against: { name: 'at rest', value: percentile(atRest, share) },
    target: { atMost: 1.5 },
  });
  return [
    {
      measure: 'Open a conversation of 10,000 messages',
      unit: 'ms',
      berth: median(opening.Long),
      against: { name: `${SHORT} messages`, value: median(opening.Short) },
      target: { atMost: 1.2 },
    },
    typing('p50', 0.5),
    typing('p95', 0.95),
  ];
};
