import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { defer, startBerth, type TestBerth, until } from '../../../testing/index.ts';
import { startSite, type TestSite } from '../../driver/testing/site.ts';
import { selfSigned } from '../testing/certificate.ts';
import { attachPane, evaluate } from '../testing/pane.ts';

let berth: TestBerth;
let site: TestSite;

const open = async (html: string) => (await berth.call('browser_open', { url: site.at(html) })).tabId;
const tabs = async () => (await berth.call('tab_list', {})).tabs;
const tab = async (tabId: string) => (await tabs()).find((each) => each.tabId === tabId)!;
const read = (tabId: string, expression: string) => evaluate(berth, tabId, expression);

beforeAll(async () => {
  [berth, site] = await Promise.all([startBerth(), startSite()]);
});

afterEach(async () => {
  for (const { tabId } of await tabs()) await berth.call('tab_close', { tabId });
});

describe('recovery', () => {
  test('a hung page times the call out, and the next call works', async () => {
    const tabId = await open('<p>Alive');
    const hung = await berth.attempt('browser_evaluate', { tabId, expression: 'for (;;);' }, { timeoutMs: 300 });
    expect(hung).toMatchObject({ error: { code: 'TIMEOUT' } });
    expect(await read(tabId, 'document.body.textContent')).toBe('Alive');
  });

  test('a crashed tab fails the call that was using it, and loads again for the next', async () => {
    const tabId = await open('<p>Alive');
    const waiting = berth.attempt('browser_evaluate', {
      tabId,
      expression: 'fetch("/waiting"); new Promise(() => {})',
    });
    await until(() => site.asked.includes('/waiting'));
    await berth.call('tab_navigate', { tabId, url: 'chrome://crash' });
    expect(await waiting).toMatchObject({ error: { message: expect.stringContaining('crashed') } });
    expect((await tab(tabId)).failure?.kind).toBe('crashed');
    expect(await read(tabId, 'document.body.textContent')).toBe('Alive');
  });

  test('a killed Chromium is started again, but not without end', async () => {
    const tabId = await open('<p>Alive');
    const kill = async () => {
      process.kill((await berth.call('browser_status', {})).pids[0]!, 'SIGKILL');
      await until(async () => !(await tab(tabId)).isAwake);
    };
    const waiting = berth.attempt('browser_evaluate', { tabId, expression: 'fetch("/dying"); new Promise(() => {})' });
    await until(() => site.asked.includes('/dying'));
    await kill();
    expect(await waiting).toMatchObject({ error: { message: expect.stringContaining('Chromium ended unexpectedly') } });
    expect(await read(tabId, 'document.body.textContent')).toBe('Alive');
    const refusal = await until(async () => {
      await kill();
      const result = await berth.attempt('browser_evaluate', { tabId, expression: '1' });
      return !result.ok && result.error;
    });
    expect(refusal).toMatchObject({ code: 'LIMIT_EXCEEDED' });
    await berth.call('tab_go', { tabId, action: 'reload' });
    expect(await read(tabId, 'document.body.textContent')).toBe('Alive');
  });
});

describe('pages that cannot be had', () => {
  test('a refused tab loads by itself once its server listens', async () => {
    const server = createServer((_, response) =>
      response.setHeader('content-type', 'text/html').end('<title>Up</title>'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    await once(server.close(), 'close');
    const { tabId } = await berth.call('tab_open', { url: `127.0.0.1:${port}` });
    await attachPane(berth, tabId);
    await until(async () => (await tab(tabId)).failure?.kind === 'refused');
    server.listen(port, '127.0.0.1');
    defer(() => server.close().closeAllConnections());
    await until(async () => (await tab(tabId)).title === 'Up');
  });

  test('a bad certificate stops the page until the user trusts it', async () => {
    const server = createSecureServer(selfSigned(), (_, response) =>
      response.setHeader('content-type', 'text/html').end('<title>Trusted</title>'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    defer(() => server.close().closeAllConnections());
    const tabId = await open('');
    await berth.call('tab_navigate', { tabId, url: `https://127.0.0.1:${(server.address() as AddressInfo).port}` });
    await until(async () => {
      const { failure, isLoading } = await tab(tabId);
      return failure?.kind === 'certificate' && !isLoading;
    });
    await berth.call('tab_go', { tabId, action: 'trust-certificate' });
    await until(async () => (await tab(tabId)).title === 'Trusted');
  });
});

describe('the stream', () => {
  test("a Mac's editing shortcuts work, and Option types", async () => {
    const tabId = await open('<input id=field value="one two three">');
    const pane = await attachPane(berth, tabId, { isMac: true });
    await pane.click('#field');
    pane.press('ArrowRight', { keyCode: 39, modifiers: 4 });
    pane.press('Backspace', { keyCode: 8, modifiers: 1 });
    pane.press('ArrowLeft', { keyCode: 37, modifiers: 4 });
    pane.press('ArrowRight', { keyCode: 39, modifiers: 1 | 8 });
    pane.press('@', { keyCode: 76, modifiers: 1, text: '@' });
    await until(async () => (await read(tabId, 'field.value')) === '@ two ');
  });

  test('a pane that stops reading is sent no backlog, and holds up no other', async () => {
    const tabId = await open('<script>setInterval(() => { document.body.textContent = performance.now() })</script>');
    const [stuck, reading] = [await attachPane(berth, tabId, { acknowledges: false }), await attachPane(berth, tabId)];
    await until(() => reading.frames > 30);
    expect(stuck.frames).toBeLessThanOrEqual(8);
  });

  test('a malformed message closes that stream alone', async () => {
    const tabId = await open('');
    const { socket } = await attachPane(berth, tabId);
    socket.send('{"type":"view","width":1e9}');
    expect((await once(socket, 'close'))[0]).toBe(1007);
    expect(await read(tabId, 'innerWidth')).toBe(800);
  });
});

test('past the limit, background tabs unload and return to their place, but none that holds input or is shown', async () => {
  const [shown, typed, scrolled] = [await open(''), await open('<input>'), await open('<div style="height:5000px">')];
  await attachPane(berth, shown);
  await read(typed, 'document.querySelector("input").focus(); document.execCommand("insertText", false, "draft")');
  await read(scrolled, 'scrollTo(0, 1234)');
  await berth.call('settings_set', { key: 'browser.maxLoadedTabs', value: 1 });
  await until(async () => !(await tab(scrolled)).isAwake);
  expect([(await tab(shown)).isAwake, (await tab(typed)).isAwake]).toEqual([true, true]);
  expect(await read(scrolled, 'scrollY')).toBe(1234);
});

describe('unloading', () => {
  /** Opens a newer tab and sees it unload, by when every older one that could go has gone. */
  async function sweep() {
    await berth.call('settings_set', { key: 'browser.maxLoadedTabs', value: 100 });
    const [witness, newest] = [await open(''), await open('')];
    await attachPane(berth, newest);
    await berth.call('settings_set', { key: 'browser.maxLoadedTabs', value: 1 });
    await until(async () => !(await tab(witness)).isAwake);
  }

  beforeEach(() => berth.call('settings_set', { key: 'browser.maxLoadedTabs', value: 100 }));

  test('a tab keeps its way back and forward', async () => {
    const tabId = await open('one');
    const go = async (url: string) => {
      await berth.call('browser_navigate', { tabId, url });
      return read(tabId, 'document.body.textContent');
    };
    for (const url of [site.at('two'), site.at('three'), site.at('four'), 'back']) await go(url);
    await sweep();
    expect((await tab(tabId)).isAwake).toBe(false);
    await attachPane(berth, tabId);
    await berth.call('tab_go', { tabId, action: 'back' });
    await until(async () => (await read(tabId, 'document.body.textContent')) === 'two');
    expect(await go('back')).toBe('one');
    await expect(go('back')).rejects.toThrow('no page to go back to');
    expect([await go('forward'), await go('forward'), await go('forward')]).toEqual(['two', 'three', 'four']);
    expect([await go('back'), await go(site.at('aside'))]).toEqual(['three', 'aside']);
    await expect(go('forward')).rejects.toThrow('no page to go forward to');
    expect([await go('back'), await go('back')]).toEqual(['three', 'two']);
  });

  test('a page that grows after it has loaded returns to its place too', async () => {
    const tabId = await open('<script>grow = () => { document.body.style.height = "5000px" }</script>');
    await read(tabId, 'grow(); scrollTo(0, 1234)');
    await sweep();
    await attachPane(berth, tabId);
    expect(await read(tabId, 'grow(); scrollY')).toBe(0);
    await until(async () => (await read(tabId, 'scrollY')) === 1234);
  });

  test('a tab stays while it plays, downloads or is claimed, and goes afterwards', async () => {
    const playing = await open(`<p id=host></p><script>
      const canvas = document.createElement('canvas');
      setInterval(() => canvas.getContext('2d').fillRect(0, 0, 1, 1), 200);
      video = Object.assign(document.createElement('video'), { muted: true, srcObject: canvas.captureStream() });
      host.attachShadow({ mode: 'open' }).append(video);
      video.play()</script>`);
    let finish = () => {};
    const file = site.at((response) => {
      response
        .writeHead(200, { 'content-disposition': 'attachment', 'content-type': 'text/csv' })
        .write('a,'.repeat(2000));
      finish = () => response.end();
    });
    const downloading = await open(`<a href=${file}>Get</a>`);
    await read(downloading, 'document.links[0].click()');
    await until(async () => (await berth.call('download_list', {})).downloads.length > 0);
    const agent = await berth.delegate((await berth.openProject()).projectId, 'auto');
    const { tabId: claimed } = await agent.call('browser_open', { url: site.at('') });
    const awake = () => Promise.all([playing, downloading, claimed].map(async (tabId) => (await tab(tabId)).isAwake));
    await sweep();
    expect(await awake()).toEqual([true, true, true]);

    finish();
    await until(async () => (await berth.call('download_list', {})).downloads[0]?.state === 'done');
    await read(playing, 'video.pause()');
    await agent.call('browser_use_end', { tabId: claimed });
    await until(async () => !(await awake()).includes(true));
  });
});
