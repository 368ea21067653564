import { execFile, execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, testEnvironment } from '../../../testing/index.ts';
import { npmPartner } from '../../../testing/partners.ts';
import { findChromium } from '../host/find-chromium.ts';
import { pick, recordOrder, startVite } from '../testing/develop.ts';

let berth: TestBerth;

beforeAll(async () => {
  berth = await startBerth();
});

const FRAMEWORKS = {
  Vue: {
    packages: ['vite@8', 'vue@3', '@vitejs/plugin-vue'],
    plugin: 'import plugin from "@vitejs/plugin-vue";',
    main: 'import { createApp } from "vue"; import Basket from "./Basket.vue"; createApp(Basket).mount("#root");',
    path: 'src/Basket.vue',
    text: '<template>\n  <button class="back">Back</button>\n  <button\n    class="buy"\n  >Buy</button>\n</template>\n',
  },
  Svelte: {
    packages: ['vite@8', 'svelte@5', '@sveltejs/vite-plugin-svelte'],
    plugin: 'import { svelte as plugin } from "@sveltejs/vite-plugin-svelte";',
    main: 'import { mount } from "svelte"; import Basket from "./Basket.svelte"; mount(Basket, { target: root });',
    path: 'src/Basket.svelte',
    text: '<button class="back">Back</button>\n\n<button class="buy">Buy</button>\n',
  },
};

test.each(Object.entries(FRAMEWORKS))(
  'a picked element of a %s app leads to its line',
  async (_, { packages, plugin, main, path, text }) => {
    const project = await berth.openProject({
      'index.html': '<div id="root"></div><script type="module" src="/src/main.js"></script>',
      'vite.config.mjs': `${plugin} export default { plugins: [plugin()] };`,
      'src/main.js': main,
      [path]: text,
    });
    execFileSync('npm', ['install', '--prefix', project.path, ...packages]);
    const { tabId } = await berth.call('tab_open', { spaceId: project.spaceId, url: await startVite(project.path) });
    expect((await pick(berth, tabId, '.buy')).source).toMatchObject({ path, line: 3 });
  },
);

test('a recording passes under Playwright', async () => {
  const programs = npmPartner('@playwright/test');
  const { tabId, orders } = await recordOrder(berth);
  const { code } = await berth.call('tab_export_recording', { tabId, format: 'playwright' });
  const launchOptions = { executablePath: (findChromium() as { path: string }).path };
  const cwd = scratchFolder({
    'recorded.spec.mjs': code,
    'playwright.config.mjs': `export default ${JSON.stringify({ use: { launchOptions } })};`,
  });
  symlinkSync(dirname(programs), join(cwd, 'node_modules'));
  await promisify(execFile)(join(programs, 'playwright'), ['test'], { cwd, env: testEnvironment(cwd) }).catch(
    ({ stdout }) => {
      throw new Error(`${code}\n${stdout}`);
    },
  );
  expect(orders).toEqual([orders[0], orders[0]]);
});
