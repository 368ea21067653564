// Start-up with 200 saved browser tabs and 100,000 messages, against none.
import {
  launchBrowser,
  median,
  newWindow,
  ROUNDS,
  type Suite,
  scratchFolder,
  startBerth,
  startModel,
  storeConversation,
  waitForText,
} from '../lib/index.ts';

const TABS = 200;
const CONVERSATIONS = 100;
const MESSAGES_IN_EACH = 1000;

export const run: Suite = async () => {
  const folder = scratchFolder([['file.txt', 'hello\n']]);
  const model = await startModel();
  const homes: string[] = [];
  for (const count of [0, TABS]) {
    const berth = await startBerth(folder);
    for (let index = 0; index < count; index++) await berth.call('tab_open', { url: `about:blank#${index}` });
    await berth.call('model_provider_add', { name: 'bench', kind: 'openai-compatible', baseUrl: model.baseUrl });
    for (let index = 0; count > 0 && index < CONVERSATIONS; index++)
      await storeConversation(berth, `Conversation ${index}`, MESSAGES_IN_EACH);
    // In front in both, so that neither start is also Chromium's.
    const { spaceId } = berth;
    await berth.call('space_open_pane', {
      spaceId,
      kind: 'browser-history',
      key: 'history',
      title: 'History',
      placement: 'beside',
    });
    await berth.stop();
    homes.push(berth.home);
  }
  const browser = await launchBrowser();
  const samples = homes.map(() => ({ ready: [] as number[], tree: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, home] of homes.entries()) {
      const page = await newWindow(browser);
      const startedAt = performance.now();
      const berth = await startBerth(folder, home);
      samples[index]?.ready.push(performance.now() - startedAt);
      await page.goto(await berth.link(), { waitUntil: 'domcontentloaded' });
      await waitForText(page, berth.tree, 'file.txt');
      samples[index]?.tree.push(performance.now() - startedAt);
      await page.browserContext().close();
      await berth.stop();
    }
  }
  return (['ready', 'tree'] as const).map((stage) => ({
    measure: `Spawn to ${stage === 'ready' ? 'the first call' : 'file tree'}, ${TABS} saved tabs and 100,000 messages`,
    unit: 'ms',
    berth: median(samples[1]?.[stage] ?? []),
    against: { name: 'none', value: median(samples[0]?.[stage] ?? []) },
    target: { atMost: 1.2 },
  }));
};
