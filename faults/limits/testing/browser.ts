import { expect } from '@jest/globals';
import type { ToolResult } from '../../../server/protocol/result.ts';
import { until } from '../../../server/testing/index.ts';
import { follow, openCalls, startSite } from '../../testing/clients.ts';
import { counts, cuts, givesUp, KIB, MIB, refuses, type Scene, type Trial, times } from './trial.ts';

export async function open({ call, projectId }: Scene, html = ''): Promise<string> {
  return (await call('browser_open', { projectId, url: await startSite(html) }, { timeoutMs: 200_000 })).tabId;
}

/** Runs a script in a new tab. */
async function afterScript(scene: Scene, expression: string, html = ''): Promise<string> {
  const tabId = await open(scene, html);
  await scene.call('browser_evaluate', { tabId, expression }, { timeoutMs: 200_000 });
  return tabId;
}

/** A new tab's console, as its drawer gets it, after a script and one last line. */
async function consoleAfter(scene: Scene, script: string): Promise<unknown[]> {
  const tabId = await afterScript(scene, `${script}; console.log('The end')`);
  await until(async () => (await scene.call('browser_console', { tabId })).text.includes('The end'));
  let entries: unknown[] | undefined;
  const window = await openCalls(scene.berth, (data) => {
    entries ??= Object.values(JSON.parse(String(data)).result.data?.data ?? {}).find(Array.isArray);
  });
  follow(window, 'tabConsole', tabId);
  return until(() => entries);
}

/** Whether the button at the end of this page is read. */
async function isRead(scene: Scene, build: string): Promise<boolean> {
  const tabId = await afterScript(
    scene,
    `{ ${build}; last.append(Object.assign(document.createElement('button'), { textContent: 'Last' })) }`,
    '<body>',
  );
  return /button "Last"/.test(
    (await scene.call('browser_observe', { tabId, find: 'Last' }, { timeoutMs: 200_000 })).observation,
  );
}

async function searchOn({ call, attempt }: Scene, reply: object, args: object): Promise<ToolResult> {
  await call('research_provider_set', { kind: 'searxng', baseUrl: await startSite(JSON.stringify(reply)) });
  return attempt('research_search', args);
}

export const BROWSER_TRIALS: Trial[] = [
  counts(
    'browser: Tabs, profiles',
    50,
    ({ attempt }, index) => attempt('profile_create', { name: `Profile ${index}` }),
    1,
  ),
  counts('browser: Tabs, profiles', 1000, ({ attempt, spaceId }) => attempt('tab_open', { spaceId })),
  cuts(
    'browser-tools: Console and network logs',
    1000,
    async (scene, count) =>
      (await consoleAfter(scene, `for (let line = 1; line < ${count}; line++) console.log(line)`)).length,
  ),
  cuts(
    'browser-tools: A console message',
    4000,
    async (scene, size) =>
      JSON.stringify(await consoleAfter(scene, `console.log('z'.repeat(${size}))`)).match(/z{9,}/)?.[0].length ?? 0,
    1000,
  ),
  {
    row: 'browser-tools: A console message',
    limit: 4000,
    async run(scene) {
      // Together they are more than the heap, so what is cut off each must be let go.
      const tabId = await open(scene);
      for (let line = 0; line < 60; line++) {
        const expression = `console.log('Line ${line} ' + 'z'.repeat(${10 * MIB})); console.clear()`;
        await scene.call('browser_evaluate', { tabId, expression });
      }
      expect((await scene.call('browser_console', { tabId })).text).toContain('Line 59');
    },
  },
  cuts(
    "driver: An observation, a log, a script's value as a model reads it",
    8 * KIB,
    async (scene, size) => {
      const tabId = await open(
        scene,
        times(Math.ceil(size / 100), (index) => `<p>${index} ${'x'.repeat(100)}`).join(''),
      );
      const { length } = (await scene.call('browser_observe', { tabId })).observation;
      return size < 8 * KIB && length > 7000 ? size : length;
    },
    100,
  ),
  {
    ...cuts(
      'driver: Elements read in a document',
      200_000,
      async (scene, count) =>
        (await isRead(scene, `const last = document.body; last.innerHTML = '<i></i>'.repeat(${count})`)) ? count : 0,
      2,
    ),
    runsAlone: true,
  },
  cuts(
    'driver: Elements read in a document',
    400,
    async (scene, depth) =>
      (await isRead(
        scene,
        `let last = document.body; for (let level = 0; level < ${depth}; level++) last = last.appendChild(document.createElement('div'))`,
      ))
        ? depth
        : 0,
    4,
  ),
  cuts(
    'driver: Frames read in a page',
    50,
    async (scene, count) => {
      const tabId = await open(
        scene,
        '<iframe width=30 height=30 srcdoc="<button>In</button>"></iframe>'.repeat(count),
      );
      return (await scene.call('browser_observe', { tabId, find: 'In' })).observation.split('button "In"').length - 1;
    },
    3,
  ),
  refuses('driver: `browser_wait`', 120, async (scene, seconds) =>
    scene.attempt('browser_wait', { tabId: await open(scene, 'Here'), text: 'Here', seconds }),
  ),
  refuses('driver: Steps in a batch; fields in a fill', 50, async (scene, count) =>
    scene.attempt('browser_batch', {
      tabId: await open(scene),
      steps: times(count, () => ({ do: 'press', keys: 'a' })),
    }),
  ),
  cuts("driver: A screenshot's longer side", 8000, async (scene, height) => {
    const tabId = await open(scene, `<div style="height: ${height}px"></div>`);
    return (await scene.call('browser_screenshot', { tabId, fullPage: true }, { timeoutMs: 200_000 })).height;
  }),
  givesUp('driver: Wait for a target to be ready', 2.5, async (scene) => {
    const tabId = await open(
      scene,
      '<button>Go</button><div id="cover" hidden style="position: fixed; inset: 0"></div>',
    );
    const ref = /\[(e\d+)\]/.exec((await scene.call('browser_observe', { tabId })).observation)?.[1];
    await scene.call('browser_evaluate', { tabId, expression: 'cover.hidden = false' });
    return () => scene.attempt('browser_click', { tabId, ref });
  }),
  givesUp('driver: Wait for a page', 15, async (scene) => {
    const tabId = await open(scene, `<a href="${await startSite(() => {})}">Go on</a>`);
    return () => scene.attempt('browser_click', { tabId, x: 15, y: 15 }, { timeoutMs: 60_000 });
  }),
  refuses('research: One part', 1_000_000, async ({ attempt }, length) =>
    attempt('research_read', { url: await startSite('<p>Hello'), length }),
  ),
  refuses('research: A query', 400, (scene, size) => searchOn(scene, { results: [] }, { query: 'x'.repeat(size) })),
  refuses("research: A provider's reply", 5 * MIB, (scene, size) =>
    searchOn(scene, { results: [], more: 'x'.repeat(size) }, { query: 'one' }),
  ),
];
