import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../../testing/index.ts';
import { startSite, type TestSite } from '../../driver/testing/site.ts';
import { addModel } from '../../model/testing/index.ts';
import { addPlugin, attach, type TestTab } from '../testing/index.ts';

const DENIED = { ok: false, error: { code: 'PERMISSION_DENIED' } };
let berth: TestBerth;
let project: Awaited<ReturnType<TestBerth['openProject']>>;

const open = async (manifest) => attach(berth, await addPlugin(berth, manifest), project.spaceId);
const closed = ({ socket }) => until(() => socket.readyState === socket.CLOSED);

beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject({ 'a.txt': 'one', '.env': 'KEY=1' });
});

test('only what was approved counts, whatever the plugin asked for or says of itself', async () => {
  await addPlugin(berth, { id: 'mighty', namespaces: ['tools'], capabilities: ['write-files'] });
  const pluginId = await addPlugin(berth, {
    id: 'modest',
    namespaces: ['tools', 'storage'],
    capabilities: ['read', 'write-files'],
  });
  await berth.call('plugin_approve', { pluginId, namespaces: ['tools'], capabilities: ['read'] });
  const tab = await attach(berth, pluginId, project.spaceId);
  const tool = (name, args, extra) => tab.attempt('tools.call', { name, args }, extra);

  expect(await tool('workspace_read_file', { path: 'a.txt' })).toMatchObject({ content: { text: 'one' } });
  expect(new Set((await tab.call('tools.list')).flatMap(({ capabilities }) => capabilities))).toEqual(
    new Set(['read']),
  );
  expect(await tab.attempt('storage.keys')).toMatchObject(DENIED);
  const lie = { pluginId: 'mighty', caller: { kind: 'ui' }, capabilities: ['write-files'] };
  expect(await tool('workspace_write_file', { path: 'b.txt', text: '' }, lie)).toMatchObject(DENIED);
  expect(await tool('plugin_approve', { pluginId, all: true })).toMatchObject(DENIED);
  expect(await tool('plugin_storage_keys')).toMatchObject({ error: { code: 'UNKNOWN_TOOL' } });
  const { projectId } = await berth.openProject({ 'a.txt': '' });
  expect(await tool('workspace_read_file', { projectId, path: 'a.txt' })).toMatchObject(DENIED);
  const secret = tool('workspace_read_file', { path: '.env' });
  expect((await berth.answer(false)).caller).toMatchObject({ kind: 'plugin', id: 'plugin_modest' });
  expect(await secret).toMatchObject(DENIED);
  expect(existsSync(join(project.path, 'b.txt'))).toBe(false);
  const { records } = await berth.call('audit_list', { callerKinds: ['plugin'] });
  expect(records).toContainEqual(
    expect.objectContaining({ toolName: 'plugin_storage_keys', outcome: 'PERMISSION_DENIED' }),
  );
});

test.each(['plugin_approve', 'plugin_disable', 'plugin_uninstall'])(
  '%s ends open tabs and their calls',
  async (change) => {
    const pluginId = change.replace('_', '-');
    const tab = await open({ id: pluginId, namespaces: ['tools'], capabilities: ['read'] });
    void tab.attempt('tools.call', { name: 'workspace_read_file', args: { path: '.env' } });
    await berth.nextRequest();
    await berth.call(change, { pluginId });
    expect((await berth.call('permission_list', {})).requests).toEqual([]);
    expect((await fetch(tab.url)).status).toBe(403);
    await closed(tab);
  },
);

test("a store is its plugin's alone, is bounded, outlasts an update and ends with an uninstall", async () => {
  const manifest = { id: 'keeper', namespaces: ['storage'] };
  const tab = await open(manifest);
  const value = 'x'.repeat(2 * 1024 * 1024);
  const results = await Promise.all(['a', 'b', 'c'].map((key) => tab.attempt('storage.set', { key, value })));
  expect(results.map(({ error }) => error?.code)).toEqual([undefined, undefined, 'LIMIT_EXCEEDED']);
  await tab.call('storage.set', { key: 'a', value: { kept: true } });
  await tab.call('storage.delete', { key: 'b' });
  expect(await (await open({ ...manifest, id: 'other' })).call('storage.keys')).toEqual([]);
  const updated = await open(manifest);
  expect(await updated.call('storage.keys')).toEqual(['a']);
  expect(await updated.call('storage.get', { key: 'a' })).toEqual({ kept: true });
  await berth.call('plugin_uninstall', { pluginId: 'keeper' });
  expect(await (await open(manifest)).call('storage.keys')).toEqual([]);
});

test("the model's text streams, and cancelling hangs up on it", async () => {
  const model = await addModel(berth);
  await berth.call('settings_set', { key: 'models.default', value: 'test/scripted' });
  model.script({ text: 'Hello', hold: new Promise(() => {}) });
  const tab = await open({ id: 'talker', namespaces: ['ai'] });
  const result = tab.attempt('ai.stream', { prompt: 'Greet' });
  await until(() => tab.heard.some(({ output }) => output === 'Hello'));
  tab.socket.send('{"cancel":1}');
  expect(await result).toMatchObject({ error: { code: 'CANCELLED' } });
  await until(() => model.heard[0].wasAbandoned);
});

describe('cdp', () => {
  let tab: TestTab;
  let own: TestSite;
  let other: TestSite;
  const show = async (url) => (await berth.call('browser_open', { projectId: project.projectId, url })).tabId;
  const send = (tabId, method, params) => tab.attempt('cdp.send', { tabId, method, params });
  const evaluate = (tabId, expression) => send(tabId, 'Runtime.evaluate', { expression });

  beforeAll(async () => {
    [own, other] = await Promise.all([startSite(), startSite()]);
    await berth.call('site_mark_own', { projectId: project.projectId, origin: own.origin, own: true });
    tab = await open({ id: 'inspector', namespaces: ['cdp', 'storage'], capabilities: ['control-browser'] });
  });

  test('works on a claimed tab, within the allow-list, until the user takes it back', async () => {
    const tabId = await show(own.at('<p>Own</p>'));
    expect((await tab.call('storage.tabs')).current).toMatchObject({ tabId, title: 'Test', pinned: false });
    expect(await evaluate(tabId, '1')).toMatchObject(DENIED);
    await tab.call('cdp.claim', { tabId });
    await send(tabId, 'Runtime.enable');
    expect((await evaluate(tabId, 'console.log(1), document.body.innerText')).content.result.value).toBe('Own');
    expect(tab.heard.map(({ cdp }) => cdp?.method)).toContain('Runtime.consoleAPICalled');
    for (const method of [
      'Target.getTargets',
      'Page.navigate',
      'DOM.setFileInputFiles',
      'Network.getCookies',
      'IO.read',
    ])
      expect(await send(tabId, method)).toMatchObject(DENIED);
    expect(await send(tabId, 'Runtime.evaluate', { expression: '1', contextId: 2 })).toMatchObject(DENIED);
    await berth.call('browser_use_end', { tabId });
    await until(() => tab.heard.some(({ cdp }) => cdp?.method === 'Inspector.detached'));
    expect(await evaluate(tabId, '1')).toMatchObject(DENIED);
  });

  test('asks once for a claim on another site, and obeys a rule made later', async () => {
    const tabId = await show(own.at(''));
    await tab.call('cdp.claim', { tabId });
    expect((await evaluate(tabId, '1')).ok).toBe(true);
    await berth.call('browser_navigate', { tabId, url: other.at('') });
    const first = evaluate(tabId, 'location.origin');
    expect((await berth.answer(true)).needs).toEqual([{ kind: 'site-script', target: other.origin }]);
    expect((await first).content.result.value).toBe(other.origin);
    expect((await send(tabId, 'DOM.getDocument')).ok).toBe(true);
    await berth.call('site_set_rule', { origin: other.origin, rule: 'none' });
    expect(await evaluate(tabId, '1')).toMatchObject(DENIED);
    expect((await tab.call('storage.tabs')).open.map((each) => each.tabId)).not.toContain(tabId);
  });

  test('does not reach a barred site through a frame in the same process', async () => {
    await berth.call('site_set_rule', { origin: other.origin, rule: 'none' });
    const tabId = await show(own.at(`<iframe src="${other.at('Private')}"></iframe>`));
    await tab.call('cdp.claim', { tabId });
    expect(await send(tabId, 'DOM.getDocument', { depth: -1, pierce: true })).toMatchObject(DENIED);
  });

  test('cannot claim a tab that shows a local file', async () => {
    const tabId = await show(`file://${project.path}/a.txt`);
    expect(await tab.attempt('cdp.claim', { tabId })).toMatchObject(DENIED);
  });
});
