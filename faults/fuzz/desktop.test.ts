import { once } from 'node:events';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import type { WebSocket } from 'ws';
import { HOSTING, splitLine } from '../../server/protocol/workbench/desktop.ts';
import { startBerth, type TestBerth, until } from '../../server/testing/index.ts';
import { openStream, startSite } from '../testing/clients.ts';
import { loggedErrors } from '../testing/log.ts';
import { MIB } from '../testing/probe.ts';
import { mangled } from './testing/mangle.ts';

const TARGET = { targetId: 'one', type: 'page', url: '', title: '', openerId: 'two', browserContextId: 'profile' };
const MESSAGES = [
  { id: 900, result: { targetId: 'one' } },
  { id: 901, sessionId: 'one', error: { code: -32000, message: 'No' } },
  { method: 'Target.attachedToTarget', params: { sessionId: 'one', targetInfo: TARGET, waitingForDebugger: true } },
  { method: 'Target.detachedFromTarget', params: { sessionId: 'one' } },
  { method: 'Target.targetDestroyed', params: { targetId: 'one' } },
  { method: 'Browser.downloadProgress', params: { guid: 'one', state: 'completed', receivedBytes: 1, totalBytes: 1 } },
];

let berth: TestBerth;
let socket: WebSocket;
beforeAll(async () => {
  berth = await startBerth();
});
afterEach(async () => {
  socket.terminate();
  await until(async () => !(await berth.call('desktop_status', {})).isAttached);
  expect(loggedErrors(berth)).toEqual([]);
});

/** Takes the desktop app's stream. `hear` gets each command with its channel. */
async function attach(hear: (channel: string, command: { id: number; method: string }) => void = () => {}) {
  let isHosting = false;
  socket = await openStream(berth, await berth.call('desktop_attach', {}), (data) => {
    const { channel, json } = splitLine(String(data));
    if (String(data) === HOSTING) isHosting = true;
    else hear(channel, JSON.parse(json));
  });
  await until(() => isHosting);
}

test('a message is put together from any number of pieces, without holding up the server', async () => {
  await attach();
  for (let piece = 0; piece < 300_000; piece++) socket.send(Buffer.alloc(piece % 2));
  socket.send('');
  socket.ping();
  await once(socket, 'pong', { signal: AbortSignal.timeout(45_000) });
});

test.each([
  ['pieces', Buffer.alloc(8 * MIB)],
  ['pieces and its end', 'x'.repeat(8 * MIB)],
])('a message whose %s go past the limit closes the stream', async (_, last) => {
  await attach();
  for (let piece = 0; piece < 12; piece++) socket.send(Buffer.alloc(8 * MIB));
  socket.send(last);
  expect((await once(socket, 'close', { signal: AbortSignal.timeout(45_000) }))[0]).toBe(1009);
});

test("after mangled messages an answer still reaches its call, and tabs work in the server's Chromium", async () => {
  await attach((channel, { id, method }) => {
    const send = (json: string) => socket.send(`${channel} ${json}`);
    if (method !== 'Target.createTarget') return send(JSON.stringify({ id, result: {} }));
    for (const line of MESSAGES.flatMap((message) => mangled(message))) {
      send(line);
      socket.send(line);
    }
    send(JSON.stringify({ id, result: { targetId: 'gone' } }));
  });
  const url = await startSite('<h1>Here</h1>');
  await expect(berth.call('browser_open', { url })).rejects.toThrow('closed the new tab at once');
  socket.terminate();
  await until(async () => !(await berth.call('desktop_status', {})).isAttached);
  expect((await berth.call('browser_open', { url })).observation).toContain('Here');
});
