// Five agents with five dev servers and five tabs: the server's memory and event-loop delay, and typing meanwhile.
import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { APP } from '../../server/features/attempt/testing/app.ts';
import type { Heard, Reply } from '../../server/features/model/testing/scripted-model.ts';
import { timeUntilShown } from '../lib/in-page.ts';
import {
  launchBrowser,
  newWindow,
  percentile,
  type Row,
  type Suite,
  scratchFolder,
  sourceFiles,
  startBerth,
  startModel,
  waitForText,
} from '../lib/index.ts';

const NAMES = ['red', 'green', 'blue', 'cyan', 'pink'];
const SECONDS = 6;
const KEYS = 40;
const LINES = '.view-lines';
/** Each agent streams a word every 20 ms, and acts after every 20 words. */
const TALK = { text: Array.from({ length: 20 }, () => 'word '), paceMs: 20 };

/** Each agent opens its own app, then rewrites it and looks at it, over and over. */
function actFor(urls: Map<string, Promise<string>>, rounds: Map<string, number>): (heard: Heard) => Promise<Reply> {
  return async ({ body, raw }) => {
    const name = String(body.model);
    const url = await urls.get(name);
    const tabId = /tab (tab_\w+)/.exec(raw)?.[1];
    if (!tabId) return { calls: [['browser_open', { url }]] };
    const round = (rounds.get(name) ?? 0) + 1;
    rounds.set(name, round);
    const write: [string, object] = ['workspace_write_file', { path: 'word.txt', text: `${name}-${round}` }];
    return { ...TALK, calls: [write, ['browser_navigate', { tabId, url: `${url}?${round}` }]] };
  };
}

export const run: Suite = async () => {
  const model = await startModel();
  const berth = await startBerth(scratchFolder([...Object.entries(APP), ...sourceFiles(500)]));
  const { projectId } = berth;
  await berth.call('git_init', { projectId });
  await berth.call('settings_set', { key: 'agents.stepLimit', value: 10_000 });
  await berth.call('model_provider_add', {
    name: 'bench',
    kind: 'openai-compatible',
    baseUrl: model.baseUrl,
    contextTokens: 1_000_000,
  });
  const page = await newWindow(await launchBrowser());
  await page.goto(await berth.link());
  await waitForText(page, berth.tree, 'word.txt');
  await page.locator(`${berth.tree} ::-p-text(word.txt)`).click({ count: 2 });
  await waitForText(page, LINES, 'plain');

  const measure = async (key: 'x' | 'z'): Promise<Record<'key' | 'own' | 'p99' | 'max' | 'working', number>> => {
    await page.locator('[role="tab"][aria-label="word.txt"]').click();
    await page.locator('.view-line').click();
    await page.keyboard.press('Enter');
    const watching = berth.call('agent_load', { seconds: SECONDS });
    const keys: number[] = [];
    for (let count = 1; count <= KEYS; count++) {
      keys.push(await timeUntilShown(page, 'keydown', LINES, key.repeat(count), () => page.keyboard.press(key)));
      await delay(80);
    }
    const { residentMiB, delayMs, working } = await watching;
    return { ...delayMs, working, key: percentile(keys, 0.95), own: residentMiB };
  };
  const atRest = await measure('x');

  const urls = new Map<string, Promise<string>>();
  const rounds = new Map<string, number>();
  model.otherwise = async (heard) => {
    await starting;
    return actFor(urls, rounds)(heard);
  };
  const urlOf = async (worktree: string): Promise<string> => {
    const { processes } = await berth.call('process_list', { projectId: worktree });
    return processes[0]?.url ?? delay(100).then(() => urlOf(worktree));
  };
  const models = NAMES.map((name) => `bench/${name}`);
  const starting = berth
    .call('agent_attempts_run', { projectId, text: 'Go on', models, mode: 'auto' })
    .then(({ attempts }) => {
      for (const { name, worktreeProjectId } of attempts)
        urls.set(name.replace('bench/', ''), urlOf(worktreeProjectId));
    });
  await starting;
  while (NAMES.some((name) => (rounds.get(name) ?? 0) < 3)) await delay(100);
  const busy = await measure('z');
  assert.equal(busy.working, NAMES.length, 'An agent stopped early.');
  for (const { body, raw } of model.heard) {
    const strangers = NAMES.filter((name) => name !== body.model && new RegExp(`\\b${name}-\\d`).test(raw));
    assert.deepEqual(strangers, [], "An agent saw another's page or files.");
  }

  const row = (title: string, unit: string, figure: keyof typeof busy): Row => ({
    measure: title,
    unit,
    berth: busy[figure],
    against: { name: 'no agents', value: atRest[figure] },
  });
  return [
    row('Key to paint in the editor, p95', 'ms', 'key'),
    row('Event-loop delay, p99', 'ms', 'p99'),
    row('Event-loop delay, worst', 'ms', 'max'),
    row('Memory of the server', 'MiB', 'own'),
  ];
};
