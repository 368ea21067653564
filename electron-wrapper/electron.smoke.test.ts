// Needs a screen (or xvfb-run), and downloads Electron on its first run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { expect, test } from '@jest/globals';
import { evaluate } from '../server/features/browser/testing/pane.ts';
import { startSite } from '../server/features/driver/testing/site.ts';
import { defer, type TestBerth, until } from '../server/testing/index.ts';
import { browserHostContract } from './testing/contract.ts';

let berth: TestBerth;
let app: ReturnType<typeof spawn>;

function launch() {
  const electron: string = createRequire(import.meta.url)('electron');
  const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR } = process.env;
  const env = { ...berth.env, DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR, BERTH_NODE: process.execPath };
  const flags = ['--use-mock-keychain', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const child = spawn(electron, ['out/desktop/app', ...flags], { env, stdio: 'inherit' });
  defer(() => child.kill());
  return child;
}

browserHostContract(async (started) => {
  berth = started;
  execFileSync(process.execPath, ['--import', 'tsx', 'electron-wrapper/packaging/main.ts', 'build']);
  app = launch();
  await until(async () => (await berth.call('desktop_status', {})).isAttached);
  // Its window signs in once the page has loaded.
  await until(async () => (await berth.call('client_list', {})).clients.length > 0);
});

test('a page has neither Node nor the bridge', async () => {
  const { tabId } = await berth.call('browser_open', { url: (await startSite()).at('') });
  const kinds = await evaluate(berth, tabId, '[typeof require, typeof process, typeof berthDesktop]');
  expect(kinds).toEqual(['undefined', 'undefined', 'undefined']);
});

test('a second instance leaves at once', async () => {
  expect(await once(launch(), 'exit')).toEqual([0, null]);
  expect(app.exitCode).toBeNull();
});

test('quitting closes no tab', async () => {
  const { tabs } = await berth.call('tab_list', {});
  app.kill('SIGTERM');
  await until(async () => !(await berth.call('desktop_status', {})).isAttached);
  expect((await berth.call('tab_list', {})).tabs).toHaveLength(tabs.length);
});
