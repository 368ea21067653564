import { EventEmitter, once } from 'node:events';
import type { Browser } from 'puppeteer-core';
import { WebSocket } from 'ws';
import { FRAME_KINDS } from '../../../server/protocol/browser/browser.ts';
import type { PaneMessage } from '../../../server/protocol/browser/browser-stream.ts';
import { type BenchBerth, VIEWPORT } from '../../lib/index.ts';

/** A page that is being streamed. `frames` emits `frame` with each one's size in bytes. */
export interface Source {
  frames: EventEmitter;
  press(key: string): void;
  close(): Promise<unknown>;
}

export async function bareScreencast(browser: Browser, url: string): Promise<Source> {
  const page = await browser.newPage();
  await page.goto(url);
  const cdp = await page.createCDPSession();
  const frames = new EventEmitter();
  cdp.on('Page.screencastFrame', ({ data, sessionId }) => {
    cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
    frames.emit('frame', data.length * 0.75);
  });
  await cdp.send('Page.startScreencast', { format: 'jpeg', quality: 70 });
  const press = (key: string): void => {
    for (const type of ['keyDown', 'keyUp'] as const) void cdp.send('Input.dispatchKeyEvent', { type, key });
  };
  return { frames, press, close: () => page.close() };
}

export async function berthStream(
  berth: BenchBerth,
  url: string,
  { origin = berth.url, pixelRatio = 1 } = {},
): Promise<Source & { send(message: PaneMessage): void }> {
  const { tabId } = await berth.call('browser_open', { url });
  const { ticket } = await berth.call('tab_attach', { tabId });
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/stream/${ticket}`);
  const send = (message: PaneMessage): void => socket.send(JSON.stringify(message));
  const frames = new EventEmitter();
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) send({ type: 'ack' });
    if (isBinary && data[0] === FRAME_KINDS.fast) frames.emit('frame', data.length);
  });
  await once(socket, 'open');
  send({ type: 'view', ...VIEWPORT, pixelRatio, prefersDark: false, isMac: false });
  await once(frames, 'frame');
  const press = (key: string): void => {
    const plain = { key, code: '', keyCode: 0, location: 0, isRepeat: false, text: '', modifiers: 0 };
    for (const isDown of [true, false]) send({ type: 'key', ...plain, isDown });
  };
  return { frames, press, send, close: () => berth.call('tab_close', { tabId }) };
}
