import { readdirSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { waitForText } from '../../../e2e/testing/workbench.ts';
import { attach } from '../../../electron-wrapper/relay/attachment.ts';
import { chromiumViews } from '../../../electron-wrapper/testing/chromium-views.ts';
import { attachPane } from '../../../server/features/browser/testing/pane.ts';
import type { Tab } from '../../../server/protocol/browser/browser.ts';
import { until } from '../../../server/testing/index.ts';
import { startSite } from '../../testing/clients.ts';
import { open } from './browser.ts';
import { cuts, inWindow, MIB, type Scene, type Trial, times } from './trial.ts';

/** Chromium opens no more connections to one site. */
const CONNECTIONS = 6;

const tabOf = async ({ call }: Scene, tabId: string): Promise<Tab> =>
  (await call('tab_list', {})).tabs.find((tab) => tab.tabId === tabId) as Tab;

/** The limits on what Berth keeps of a tab. */
export const TAB_TRIALS: Trial[] = [
  cuts(
    'browser-tools: A recording',
    2000,
    async (scene, count) => {
      const tabId = await open(scene, '<script>heard = 0; onkeyup = () => heard++</script><button>Go</button>');
      const pane = await attachPane(scene.berth, tabId);
      await scene.call('tab_start_recording', { tabId });
      for (let sent = 20; sent <= count; sent += 20) {
        for (let key = 0; key < 20; key++) pane.press('F2');
        await until(async () => (await scene.call('browser_evaluate', { tabId, expression: 'heard' })).value === sent);
      }
      if (count > 2000) {
        await inWindow(scene, async (page) => {
          await scene.call('tab_show', { tabId });
          await waitForText(page, 'The recording is full');
        });
      }
      const { code } = await scene.call('tab_export_recording', { tabId });
      expect(code.includes('The recording was full')).toBe(count > 2000);
      return code.split('"F2"').length - 1;
    },
    3,
  ),
  cuts(
    "browser: An unloaded tab's back list",
    50,
    async (scene, count) => {
      const { call } = scene;
      await call('settings_set', { key: 'browser.maxLoadedTabs', value: 1 });
      const site = await startSite('A page');
      const { tabId } = await call('browser_open', { url: `${site}/0` }, { timeoutMs: 200_000 });
      const unload = async (): Promise<void> => {
        const other = await open(scene);
        await until(async () => !(await tabOf(scene, tabId)).isAwake);
        await call('tab_close', { tabId: other });
      };
      for (let page = 1; page <= count; page++) {
        await call('browser_navigate', { tabId, url: `${site}/${page}` });
        // Before Chromium's own list, which is no longer, has let go of any.
        if (page % 25 === 0) await unload();
      }
      await call('browser_observe', { tabId });
      let steps = 0;
      const goBack = async (): Promise<string> => {
        await scene.attempt('browser_navigate', { tabId, url: 'back' });
        return (await tabOf(scene, tabId)).url;
      };
      while ((await goBack()) === `${site}/${count - steps - 1}`) steps++;
      expect(steps).toBeGreaterThanOrEqual(50);
      return steps;
    },
    3,
  ),
  cuts(
    'browser: Downloads',
    100,
    async (scene, count) => {
      // All run at once, so none can be dropped until they end.
      const running: ServerResponse[] = [];
      const begin = (_: unknown, response: ServerResponse): void => {
        response.writeHead(200, { 'content-type': 'application/zip', 'content-disposition': 'attachment' });
        response.write('x'.repeat(2000));
        running.push(response);
      };
      const sites = await Promise.all(times(Math.ceil(count / CONNECTIONS), () => startSite(begin)));
      const tabId = await open(scene, '<body>');
      const list = async (): Promise<{ state: string; name: string }[]> =>
        (await scene.call('download_list', {})).downloads.filter((each) => each.tabId === tabId);
      const urls = times(count, (index) => `${sites[index % sites.length]}/${index}.zip`);
      const expression = `${JSON.stringify(urls)}.forEach((src) => document.body.append(Object.assign(document.createElement('iframe'), { src })))`;
      await scene.call('browser_evaluate', { tabId, expression }, { timeoutMs: 200_000 });
      await until(async () => (await list()).length === count, 200_000);
      for (const response of running) response.end();
      await until(async () => (await list()).every(({ state }) => state === 'done'), 200_000);
      const { length } = await list();
      await until(() => readdirSync(join(scene.berth.home, 'downloads'), { recursive: true }).length === length + 1);
      return length;
    },
    2,
  ),
  {
    row: 'driver: Secret values that are also masked in running text',
    limit: 200,
    async run(scene) {
      const { berth, call, projectId } = scene;
      const agent = await berth.delegate(projectId, 'auto');
      const shownOf = async (secrets: string[], echoed: string[]): Promise<string[]> => {
        const url = await startSite(secrets.map((value) => `<input type="password" value="${value}">`).join(''));
        await call('grant_create', { projectId, kind: 'site-control', target: url });
        const { tabId } = await agent.call('browser_open', { url }, { timeoutMs: 200_000 });
        const expression = `void (document.body.textContent = 'Echo ${echoed.join(' ')}')`;
        await call('browser_evaluate', { tabId, expression });
        const { observation } = await agent.call('browser_observe', { tabId });
        expect(observation).toContain('Echo');
        return echoed.filter((value) => observation.includes(value));
      };
      const values = times(2000, (index) => `w${index}-plum`);
      expect(await shownOf(['pears', 'quince'], ['pears', 'quince'])).toEqual(['pears']);
      expect(await shownOf(values.slice(0, 200), [values[0], values[199]])).toEqual([]);
      expect(await shownOf(values, [values[1799], values[1800], values[1999]])).toEqual([values[1799]]);
    },
  },
  {
    row: 'desktop: One CDP message from a view',
    limit: 96 * MIB,
    async run(scene) {
      const { call } = scene;
      const { detach } = await attach(await call('desktop_attach', {}), await chromiumViews());
      const tabId = await open(scene);
      const isLogged = async (word: string, size: number): Promise<boolean> => {
        // On a slow machine this takes so long that the page counts as hung. The line is sent all the same.
        await scene.attempt('browser_evaluate', { tabId, expression: `console.log('${word}' + '.'.repeat(${size}))` });
        await until(() => call('browser_evaluate', { tabId, expression: '1' }), 200_000);
        return (await call('browser_console', { tabId, find: word })).text.includes(`${word}...`);
      };
      expect(await isLogged('Under', 93 * MIB)).toBe(true);
      expect(await isLogged('Over', 144 * MIB)).toBe(false);
      expect(await call('desktop_status', {})).toMatchObject({ isAttached: true, views: [{ tabId }] });
      await detach();
    },
  },
];
