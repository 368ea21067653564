import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { attachPane, evaluate } from '../server/features/browser/testing/pane.ts';
import { startSite, type TestSite } from '../server/features/driver/testing/site.ts';
import {
  BIN,
  defer,
  scratchFolder,
  startBerth,
  type TestBerth,
  testEnvironment,
  until,
} from '../server/testing/index.ts';
import { attach } from './relay/attachment.ts';
import { environmentFor, Server } from './server.ts';
import { chromiumViews } from './testing/chromium-views.ts';

let berth: TestBerth;
let site: TestSite;
let views: Awaited<ReturnType<typeof chromiumViews>>;
const arrive = async () => attach(await berth.call('desktop_attach', {}), views);
const nativeTabs = async () => (await berth.call('desktop_status', {})).views.map(({ tabId }) => tabId);
const gone = () => until(async () => !(await berth.call('desktop_status', {})).isAttached);

beforeAll(async () => {
  [berth, site, views] = await Promise.all([startBerth(), startSite(), chromiumViews()]);
});

test('a tab moves to the app and back, stays on show, and counts no quit as a crash', async () => {
  const { tabId } = await berth.call('browser_open', { url: site.at('<h1>Moved</h1>') });
  const pane = await attachPane(berth, tabId);
  for (let round = 0; round < 2; round++) {
    const attachment = await arrive();
    await until(async () => (await nativeTabs()).includes(tabId));
    expect(await evaluate(berth, tabId, 'document.body.innerText')).toBe('Moved');
    const frames = pane.frames;
    await attachment.detach();
    await gone();
    expect(await evaluate(berth, tabId, 'document.body.innerText')).toBe('Moved');
    expect(await nativeTabs()).toEqual([]);
    await until(() => pane.frames > frames);
  }
  expect(berth.readLog()).not.toContain('unexpectedly');
  await berth.call('tab_close', { tabId });
});

test('a tab that holds what someone typed stays where it is, and one app at a time attaches', async () => {
  const { tabId } = await berth.call('browser_open', { url: site.at('<input>') });
  const pane = await attachPane(berth, tabId);
  await pane.click('input');
  pane.send({ type: 'text', text: 'draft' });
  const typed = () => evaluate(berth, tabId, 'document.querySelector("input").value');
  await until(async () => (await typed()) === 'draft');
  const late = await berth.call('desktop_attach', {});
  const attachment = await arrive();
  expect(await typed()).toBe('draft');
  expect(await nativeTabs()).toEqual([]);
  await expect(berth.call('desktop_attach', {})).rejects.toThrow('attached already');
  await expect(attach(late, views)).rejects.toThrow('attached already');
  await attachment.detach();
  await gone();
  await berth.call('tab_close', { tabId });
});

test('a call that the app dies under fails with the cause, and the next one works', async () => {
  const attachment = await arrive();
  const { tabId } = await berth.call('browser_open', { url: site.at('') });
  expect(await nativeTabs()).toContain(tabId);
  const waiting = evaluate(berth, tabId, `new Promise(() => fetch('/waiting'))`).catch(String);
  await until(() => site.asked.includes('/waiting'));
  await attachment.detach();
  expect(await waiting).toContain('The next call starts it');
  expect(await evaluate(berth, tabId, '6 * 7')).toBe(42);
});

test('a pane that shows the native view gets no pictures, while a plain browser still does', async () => {
  const attachment = await arrive();
  const { tabId } = await berth.call('browser_open', { url: site.at('') });
  const native = await attachPane(berth, tabId);
  native.send({
    type: 'view',
    width: 700,
    height: 500,
    pixelRatio: 1,
    prefersDark: false,
    isMac: false,
    isNative: true,
  });
  await until(async () => (await evaluate(berth, tabId, 'innerWidth')) === 700);
  const plain = await attachPane(berth, tabId);
  const before = [native.frames, plain.frames] as const;
  await evaluate(berth, tabId, 'document.body.style.background = "teal"');
  await until(() => plain.frames > before[1]);
  expect(native.frames).toBe(before[0]);
  await berth.call('tab_close', { tabId });
  await attachment.detach();
});

test('an agent cannot attach', async () => {
  const agent = await berth.delegate((await berth.openProject()).projectId, 'auto');
  await expect(agent.call('desktop_attach', {})).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
});

test('the app starts a server, opens only what it is given, and hosts again after a restart', async () => {
  const server = new Server(process.execPath, BIN, testEnvironment(scratchFolder()));
  defer(() => server.leave().then(() => server.run('app', 'stop')));
  const call = async (tool: string) => JSON.parse(await server.run('call', tool, '--json')).content;
  const link = await server.link();
  expect(link).toMatch(/#code=[^&]+$/);
  await expect(server.link('/nowhere')).rejects.toThrow('no file or folder at /nowhere');
  const returns: string[] = [];
  await server.host(
    () => views,
    (url) => returns.push(url),
  );
  expect((await call('desktop_status')).isAttached).toBe(true);
  await server.run('app', 'stop');
  expect(await server.link(scratchFolder())).toContain('&space=');
  await until(() => returns.length > 0);
  expect(returns).toEqual([new URL(link).origin]);
});

test("started from the desktop, the server gets the login shell's PATH, and then the bundled Node", async () => {
  const SHELL = join(
    scratchFolder({ shell: '#!/bin/sh\nprintf Welcome\nPATH=/opt/mine:$PATH exec sh -c "$4"' }),
    'shell',
  );
  chmodSync(SHELL, 0o755);
  const env = { SHELL, PATH: '/bin' };
  expect((await environmentFor('/app/bin/node', env)).PATH).toBe('/opt/mine:/bin:/app/bin');
  expect((await environmentFor('/app/bin/node', { ...env, TERM: 'xterm' })).PATH).toBe('/bin:/app/bin');
});
