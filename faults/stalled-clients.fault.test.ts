import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, type Socket } from 'node:net';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import type { WebSocket } from 'ws';
import { attachPane } from '../server/features/browser/testing/pane.ts';
import { addModel } from '../server/features/model/testing/index.ts';
import { addPlugin } from '../server/features/plugin/testing/index.ts';
import { toFrames } from '../server/protocol/files/editor-frames.ts';
import { HOSTING, splitLine } from '../server/protocol/workbench/desktop.ts';
import { defer, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { follow, openCalls, openStream, startSite } from './testing/clients.ts';
import { loggedErrors } from './testing/log.ts';
import { MIB, PROBED, probe } from './testing/probe.ts';

/** Each client is owed twice what a server may hold for one. */
const OWED_MIB = 400;
const HELD_MIB = 220;
const LINE = `${'x'.repeat(1023)}\n`;
const FLOOD = `head -c ${OWED_MIB / 10}000000 /dev/zero | tr '\\0' x | fold -w 70; echo "the" "end"`;

let berth: TestBerth;
let projectId: string;
let spaceId: string;
let root: string;
let restingMiB: number;

beforeAll(async () => {
  berth = await startBerth({ node: PROBED });
  const files = {
    'big.txt': LINE.repeat(8 * 1024),
    'part.txt': LINE.repeat(200),
    'huge.bin': Buffer.alloc(OWED_MIB * MIB),
  };
  ({ projectId, spaceId, path: root } = await berth.openProject(files));
  restingMiB = (await probe(berth)).liveMiB;
});
afterEach(() => expect(loggedErrors(berth)).toEqual([]));

const expectLittleHeld = async (mebibytes = HELD_MIB) =>
  expect((await probe(berth)).liveMiB - restingMiB).toBeLessThan(mebibytes);

/** Asks for `mebibytes` again and again without reading. Others are served meanwhile, and the client is cut off. */
async function askWithoutReading(client: Socket | WebSocket, mebibytes: number, ask: (id: number) => void) {
  let isCutOff = false;
  client.pause();
  client.once('close', () => (isCutOff = true));
  for (let id = 1; id * mebibytes <= OWED_MIB; id++) {
    ask(id);
    await berth.call('workspace_read_file', { projectId, path: mebibytes < 1 ? 'part.txt' : 'big.txt', endLine: 1 });
  }
  await until(() => expectLittleHeld().then(() => true), 10_000);
  client.resume();
  await until(() => isCutOff);
}

function openSocket(): Socket {
  const socket = connect(berth.instance.socket).on('error', () => {});
  defer(() => socket.destroy());
  return socket;
}

async function leaveUnread(path: string, token = berth.instance.token, body?: object): Promise<IncomingMessage> {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const sent = request(new URL(path, berth.instance.url), { method: body ? 'POST' : 'GET', headers, agent: false });
  const [response] = await once(sent.on('error', () => {}).end(JSON.stringify(body)), 'response');
  expect(response.statusCode).toBe(200);
  return response.on('error', () => {});
}

test('on the socket', async () => {
  const socket = openSocket();
  const call = { type: 'tool_call', toolName: 'workspace_read_file', arguments: { projectId, path: 'big.txt' } };
  await askWithoutReading(socket, 8, (requestId) => socket.write(`${JSON.stringify({ ...call, requestId })}\n`));
});

test('on the WebSocket', async () => {
  const socket = await openCalls(berth);
  const params = { path: 'workspace_read_file', input: { projectId, path: 'big.txt' } };
  await askWithoutReading(socket, 8, (id) => socket.send(JSON.stringify({ id, method: 'query', params })));
});

test("on the editor's stream", async () => {
  const socket = await openStream(berth, await berth.call('editor_attach', { projectId }));
  await askWithoutReading(socket, 8, () => socket.send(toFrames({ type: 'open', id: 1, path: 'big.txt' })[0]));
});

test("on a plugin's stream", async () => {
  const pluginId = await addPlugin(berth, { namespaces: ['storage'] });
  const answers = [];
  const socket = await openStream(berth, await berth.call('plugin_attach', { pluginId, spaceId }), (data) =>
    answers.push(data.length),
  );
  socket.send(JSON.stringify({ id: 0, method: 'storage.set', params: { key: 'big', value: 'x'.repeat(4 * MIB) } }));
  await until(() => answers.length);
  await askWithoutReading(socket, 4, (id) =>
    socket.send(JSON.stringify({ id, method: 'storage.get', params: { key: 'big' } })),
  );
});

test('on MCP over stdio', async () => {
  const socket = openSocket();
  const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`);
  send({ type: 'act_as', token: (await berth.delegate(projectId)).token });
  send({ type: 'serve_mcp', path: root, toolsets: [] });
  await once(socket, 'data');
  const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'Stalled', version: '1' } };
  send({ jsonrpc: '2.0', id: 0, method: 'initialize', params: hello });
  await once(socket, 'data');
  const params = { name: 'workspace_read_file', arguments: { path: 'part.txt' } };
  await askWithoutReading(socket, 0.2, (id) => send({ jsonrpc: '2.0', id, method: 'tools/call', params }));
});

test('on a terminal, a log and pushed state, a flood runs to its end and little of it is held', async () => {
  const { terminalId } = await berth.call('terminal_create', { projectId });
  const { processId } = await berth.call('shell_run', { projectId, command: `sleep 1; ${FLOOD}`, waitSeconds: 0 });
  const window = await openCalls(berth);
  follow(window, 'settings');
  const streams = [
    await openStream(berth, await berth.call('terminal_attach', { terminalId, viewerId: 'stalled' })),
    await openStream(berth, await berth.call('process_attach', { processId })),
  ];
  for (const socket of [window, ...streams]) socket.pause();
  await berth.call('terminal_write', { terminalId, data: `${FLOOD}\r` });
  for (let value = 1; value <= 2000; value++)
    await berth.call('settings_set', { key: 'permissions.waitSeconds', value });
  await berth.call('terminal_wait', { terminalId, pattern: 'the end', waitSeconds: 200 });
  expect(await berth.call('process_wait', { processId, waitSeconds: 200 })).toMatchObject({ met: true });
  await expectLittleHeld(90);
}, 400_000);

test.each([
  ["a tab's", 'tab_attach'],
  ["DevTools'", 'tab_attach_devtools'],
] as const)('on %s stream, other panes go on', async (_, tool) => {
  const url = await startSite(
    '<script>setInterval(() => (document.body.textContent = Math.random()), 30)</script><body>',
  );
  const { tabId } = await berth.call('browser_open', { url });
  (await attachPane(berth, tabId, { tool })).socket.pause();
  const other = await attachPane(berth, tabId, { tool });
  await until(() => other.frames > 30);
  await expectLittleHeld(90);
  await berth.call('tab_close', { tabId });
});

test("on the desktop app's stream, the app is let go, and the tab opens in the server's Chromium", async () => {
  const own = await startBerth();
  let channel = '';
  const socket = await openStream(own, await own.call('desktop_attach', {}), (data) => {
    if (String(data) === HOSTING) return;
    const line = splitLine(String(data));
    const { id, method } = JSON.parse(line.json);
    channel = line.channel;
    if (method === 'Target.createTarget') socket.pause();
    else socket.send(`${channel} ${JSON.stringify({ id, result: {} })}`);
  });
  // It goes on talking, so the heartbeat takes it for alive.
  const talking = setInterval(() => socket.send(`${channel} {"method":"Berth.nothing"}`), 1000);
  defer(() => clearInterval(talking));
  const url = await startSite('<h1>Here</h1>');
  expect((await own.call('browser_open', { url }, { timeoutMs: 90_000 })).observation).toContain('Here');
  expect(await own.call('desktop_status', {})).toMatchObject({ isAttached: false });
  expect(loggedErrors(own)).toEqual([]);
});

test('over HTTP, a download and a model wait for their reader, and an answer is let go with its connection', async () => {
  const model = await addModel(berth);
  model.script({ text: Array(20_000).fill(LINE) });
  const { key } = await berth.call('proxy_key_create', { name: 'Stalled' });
  const chat = { model: 'test/scripted', stream: true, messages: [{ role: 'user', content: 'Talk' }] };
  const read = { name: 'workspace_read_file', arguments: { path: 'big.txt' } };
  const responses = [
    await leaveUnread((await berth.call('workspace_download', { projectId, paths: ['huge.bin'] })).url),
    await leaveUnread('/v1/chat/completions', key, chat),
    await leaveUnread('/api/trpc/workspace_read_file', undefined, { projectId, path: 'big.txt' }),
    await leaveUnread('/mcp', (await berth.delegate(projectId)).token, {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: read,
    }),
  ];
  await berth.call('workspace_search', { projectId, query: 'nothing' });
  await expectLittleHeld(130);
  for (const response of responses) response.destroy();
  await until(() => expectLittleHeld(90).then(() => true));
});
