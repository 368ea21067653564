import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, testEnvironment } from '../../../testing/index.ts';
import { startSite } from '../../driver/testing/site.ts';
import { findChromium } from '../host/find-chromium.ts';
import { pick, recordOrder, startVite } from '../testing/develop.ts';
import { evaluate } from '../testing/pane.ts';
import { candidatePaths } from './sources.ts';

let berth: TestBerth;

beforeAll(async () => {
  berth = await startBerth();
});

test.each([
  'http://localhost:5173/src/my%20app.tsx?t=1',
  'http://localhost:5173/@fs/home/me/shop/src/my app.tsx',
  'webpack://_N_E/./src/my app.tsx',
  'webpack-internal:///(app-pages-browser)/./src/my app.tsx',
  'turbopack:///[project]/src/my app.tsx',
  'C:\\shop\\src\\my app.tsx',
])('%s may be src/my app.tsx', (source) => expect(candidatePaths(source)).toContain('src/my app.tsx'));

test("a library's file is never taken for the project's own", () => {
  expect(candidatePaths('http://localhost/node_modules/lib/index.js')).toEqual(['node_modules/lib/index.js']);
});

test('a tab acts as another device, colour scheme and network', async () => {
  const { tabId } = await berth.call('browser_open', {
    url: (await startSite()).at('<meta name=viewport content="width=device-width">'),
  });
  const state =
    'fetch(location.href).catch(() => {}).then((reply) => [innerWidth, matchMedia("(prefers-color-scheme: dark)").matches, !!reply])';
  await berth.call('tab_emulate', {
    tabId,
    device: 'iphone-15',
    landscape: true,
    colorScheme: 'dark',
    network: 'offline',
  });
  expect(await evaluate(berth, tabId, state)).toEqual([852, true, false]);
  await berth.call('tab_emulate', { tabId, device: 'none', colorScheme: 'system', network: 'online' });
  expect(await evaluate(berth, tabId, state)).toEqual([1280, false, true]);
});

test('a picked element of a React app leads to the line that rendered it, and the page sees no click', async () => {
  const { path, spaceId } = await berth.openProject({
    'index.html': '<div id="root"></div><script type="module" src="/src/main.tsx"></script>',
    'vite.config.mjs': 'export default { cacheDir: ".vite" };',
    'src/main.tsx': `import { createRoot } from 'react-dom/client';
      interface Unused { gone: true }

      function Basket() {
        return (
          <button className="buy" style={{ color: 'teal' }} onClick={() => (document.title = 'Clicked')}>Buy</button>
        );
      }
      createRoot(document.getElementById('root')).render(<Basket />);`,
  });
  symlinkSync(resolve('node_modules'), join(path, 'node_modules'));
  const { tabId } = await berth.call('tab_open', { spaceId, url: await startVite(path) });
  expect(await pick(berth, tabId, '.buy')).toMatchObject({
    ...{ label: 'button.buy', component: 'Basket', source: { path: 'src/main.tsx', line: 6 } },
    ...{
      styles: { color: 'rgb(0, 128, 128)' },
      html: expect.stringContaining('>Buy<'),
      screenshot: expect.stringMatching(/^iVBOR/),
    },
  });
  expect(await evaluate(berth, tabId, 'document.title')).toBe('');
});

test("an agent's and a person's steps become a Puppeteer test that repeats them", async () => {
  const { tabId, orders } = await recordOrder(berth);
  const { code } = await berth.call('tab_export_recording', { tabId, format: 'puppeteer' });
  // `puppeteer` is `puppeteer-core` that knows where its browser is.
  const cwd = scratchFolder({
    'recorded.test.mjs': code,
    'node_modules/puppeteer/index.js': `const core = require(${JSON.stringify(resolve('node_modules/puppeteer-core'))});
      const { path: executablePath } = ${JSON.stringify(findChromium())};
      exports.launch = (options) => core.launch({ ...options, executablePath });`,
  });
  await promisify(execFile)(process.execPath, ['--test', 'recorded.test.mjs'], {
    cwd,
    env: testEnvironment(cwd),
  }).catch(({ stdout }) => {
    throw new Error(`${code}\n${stdout}`);
  });
  expect(orders).toEqual(
    Array(2).fill('boat="Petrel"`\\&size=L&gift=on&note=hi&log=flag.menu.twice.stowed.slid.papers.signed.'),
  );
});

test('a script is looked for first in the folder that its server serves', async () => {
  const { projectId, spaceId } = await berth.openProject({ 'docs/index.html': '', 'docs/app.js': '', 'app.js': '' });
  await berth.call('settings_set', { key: 'run.openPage', value: 'never' });
  await berth.call('configuration_save', { projectId, name: 'site', command: 'berth static docs --port 0' });
  const { processId } = await berth.call('project_run', { projectId, name: 'site' });
  const { url } = (await berth.call('process_wait', { processId })).process;
  const { tabId } = await berth.call('tab_open', { spaceId, url });
  const { source } = await berth.call('tab_find_source', { tabId, url: new URL('app.js', url).href, line: 1 });
  expect(source?.path).toBe('docs/app.js');
});
