import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import type { Frame } from 'puppeteer-core';
import { createServer as createVite } from 'vite';
import { startSite } from '../server/features/driver/testing/site.ts';
import { addModel, type ScriptedModel } from '../server/features/model/testing/index.ts';
import { addPlugin, pluginFiles } from '../server/features/plugin/testing/index.ts';
import { defer, scratchFolder, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { openSettingsPage } from './testing/settings.ts';
import { runFromPalette } from './testing/shell.ts';
import { openTunnel } from './testing/tunnel.ts';
import { click, openWorkbench, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;
let model: ScriptedModel;
let projectId: string;

/** The loaded frame of the plugin with this name, other than `before`. */
function frameOf(name: string, before?: Frame): Promise<Frame> {
  return until(async () => {
    const frame = await (await page.$(`iframe[title="${name}"]`))?.contentFrame().catch(() => undefined);
    const isLoaded = () => 'berthPlugin' in window && document.readyState === 'complete';
    return frame !== before && (await frame?.evaluate(isLoaded).catch(() => false)) && frame;
  });
}

async function open(name: string, manifest: object, files?: Record<string, string>): Promise<Frame> {
  const pluginId = await addPlugin(berth, { id: name.toLowerCase(), name, ...manifest }, files);
  await berth.call('plugin_open', { pluginId, projectId });
  return frameOf(name);
}

const shows = (frame: Frame, text: string) =>
  until(async () => (await frame.evaluate(() => document.body.textContent)).includes(text));
const pressIn = (frame: Frame, selector: string) => frame.$eval(selector, (button) => button.click());

beforeAll(async () => {
  berth = await startBerth();
  const project = await berth.openProject({ 'notes.txt': 'console.log: feed the cat\n' });
  ({ projectId } = project);
  model = await addModel(berth);
  await berth.call('settings_set', { key: 'models.default', value: 'test/scripted' });
  page = await openWorkbench(berth, project.spaceId, (await openTunnel(berth.instance.url)).origin);
});

test('the bundled audit is installed and approved in Settings, finds a fault, shows it and has it explained', async () => {
  const site = await startSite();
  await berth.call('site_mark_own', { projectId, origin: site.origin, own: true });
  const url = site.at('<main><h1>Shop</h1><div style="height:3000px"></div><button id="buy"></button></main>');
  await openSettingsPage(page, 'Plugins');
  await click(page, 'button', 'Install Accessibility audit');
  await click(page, 'button', 'Tick all');
  expect(await seriousFindings(page)).toEqual([]);
  await click(page, 'button', 'Approve and enable');
  await page.waitForSelector('[aria-label="Open Accessibility audit"]');
  const { tabId } = await berth.call('browser_open', { projectId, url });

  await runFromPalette(page, 'Audit the current tab');
  const frame = await frameOf('Accessibility audit');
  await shows(frame, 'Buttons must have discernible text');
  await pressIn(frame, 'button.element');
  await until(async () => (await berth.call('browser_evaluate', { tabId, expression: 'scrollY' })).value > 1000);
  model.script({ text: ['Give it ', 'a label.'] });
  await pressIn(frame, '.body > button');
  await shows(frame, 'Give it a label.');
  expect(model.heard[0].raw).toContain('button-name');
  await shows(frame, '2 faults under 2 rules');
  await pressIn(frame, '#clear');
  await until(async () => (await berth.call('browser_tabs', {})).tabs[0].holder === null);
  await berth.call('browser_close', { tabId });
  expect(page.errors).toEqual([]);
});

test('the template runs as it is, follows the theme, and loses a revoked grant at once', async () => {
  const path = join(scratchFolder(), 'finder');
  const made = await berth.call('project_create', { path, template: 'plugin' });
  const { pluginId } = await berth.call('plugin_install', { source: made.path });
  await berth.call('plugin_approve', { pluginId, all: true });
  await berth.call('plugin_open', { pluginId, projectId });
  const frame = await frameOf('finder');
  await runFromPalette(page, 'Find stray logging');
  await shows(frame, 'feed the cat');
  await until(async () => (await frame.evaluate(() => berthPlugin.storage.get('query'))) === 'console.log');
  await berth.call('settings_set', { key: 'workbench.theme', value: 'dark' });
  await until(() => frame.evaluate(() => getComputedStyle(document.body).backgroundColor === 'rgb(24, 26, 31)'));

  await berth.call('plugin_approve', { pluginId, namespaces: ['tools'] });
  const narrowed = await frameOf('finder', frame);
  expect(
    await narrowed.evaluate(() => ['tools', 'storage', 'cdp', 'ai'].filter((name) => name in berthPlugin)),
  ).toEqual(['tools']);
  const read = () => berthPlugin.tools.call('workspace_read_file', { path: 'notes.txt' }).catch(({ code }) => code);
  expect(await narrowed.evaluate(read)).toBe('PERMISSION_DENIED');
  await berth.call('plugin_disable', { pluginId });
  await waitForText(page, 'finder is disabled');
  expect(await page.$('iframe[title="finder"]')).toBeNull();
});

test('a page that uses its port directly gets no unapproved namespace, and no other identity', async () => {
  await addPlugin(berth, { id: 'writer', namespaces: ['tools', 'ai'], capabilities: ['write-files'] });
  const keepPort = "<script>addEventListener('message', ({ ports }) => { window.port ??= ports[0] })</script>";
  const frame = await open('Raw', { namespaces: ['tools'] }, { 'index.html': keepPort });
  await until(() => frame.evaluate(() => Boolean(window.port)));
  const ask = (method, params) =>
    frame.evaluate(
      (request) =>
        new Promise((resolve) => {
          port.onmessage = ({ data }) => resolve(JSON.parse(data).result.error.code);
          port.postMessage(JSON.stringify(request));
        }),
      { id: 1, pluginId: 'writer', method, params },
    );
  expect(await ask('ai.stream', { prompt: 'Hello' })).toBe('PERMISSION_DENIED');
  expect(await ask('tools.call', { name: 'workspace_write_file', args: { path: 'a', text: '' } })).toBe(
    'PERMISSION_DENIED',
  );
});

test('a frame has no origin, and reaches the network only with the capability', async () => {
  const site = await startSite();
  const reachOf = (frame) =>
    frame.evaluate(async (url) => {
      const ways = {
        page: () => parent.document,
        storage: () => localStorage,
        cookies: () => document.cookie,
        fetch: () => fetch(url, { mode: 'no-cors' }),
        webrtc: () => RTCPeerConnection,
      };
      const outcomes = await Promise.allSettled(Object.values(ways).map(async (way) => way()));
      return Object.keys(ways).filter((_, index) => outcomes[index].status === 'fulfilled');
    }, site.at(''));

  const offline = await open('Offline', {});
  expect(await reachOf(offline)).toEqual([]);
  expect((await fetch(offline.url())).headers.get('connection-allowlist')).toBe('(response-origin)');
  await offline.evaluate((url) => void setTimeout(() => location.assign(url)), site.at(''));
  await waitForText(page, 'Offline stopped');
  expect(site.asked).toEqual([]);
  expect(await reachOf(await open('Online', { capabilities: ['network'] }))).toEqual(['fetch', 'webrtc']);
});

test("going to another of its own pages ends a plugin's channel", async () => {
  const frame = await open('Rover', { namespaces: ['tools'] }, { 'other.html': '<p>Other</p>' });
  const url = frame.url();
  await frame.evaluate(() => void setTimeout(() => location.assign('other.html')));
  await waitForText(page, 'Rover stopped');
  await until(async () => (await fetch(url)).status === 403);
});

test("a plugin runs from Vite's dev server, through the tunnel", async () => {
  const root = scratchFolder(
    pluginFiles(
      { id: 'live', name: 'Live', namespaces: ['storage'] },
      {
        'index.html': '<body><script type="module" src="/src/main.ts"></script>',
        'src/main.ts':
          "import { word } from './word.ts'; document.body.append(word, ...await berthPlugin.storage.keys());",
        'src/word.ts': "export const word: string = 'From Vite';",
      },
    ),
  );
  const vite = await createVite({
    root,
    configFile: false,
    logLevel: 'silent',
    server: { host: '127.0.0.1', watch: null },
  });
  await new Promise((resolve) => vite.httpServer.listen(0, '127.0.0.1', resolve));
  defer(() => vite.close());
  const { pluginId } = await berth.call('plugin_install', {
    source: `http://127.0.0.1:${vite.httpServer.address().port}`,
  });
  await berth.call('plugin_approve', { pluginId, all: true });
  await berth.call('plugin_open', { pluginId, projectId });
  await shows(await frameOf('Live'), 'From Vite');
});

test("a plugin's tab takes the keyboard, and F1 still opens the palette", async () => {
  const frame = await open('Typist', {}, { 'index.html': '<input aria-label="Word">' });
  await until(() => frame.evaluate(() => document.hasFocus()));
  await page.keyboard.press('F1');
  await page.waitForSelector('[aria-label="Command palette"]:focus');
});
