import { once } from 'node:events';
import { connect } from 'node:net';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { attachPane } from '../../server/features/browser/testing/pane.ts';
import { addPlugin } from '../../server/features/plugin/testing/index.ts';
import { startBerth, type TestBerth, until } from '../../server/testing/index.ts';
import { openStream, startSite } from '../testing/clients.ts';
import { loggedErrors } from '../testing/log.ts';
import { mangled } from './testing/mangle.ts';

let berth: TestBerth;
let project: { projectId: string; spaceId: string; path: string };
beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject({ 'a.txt': 'one\n' });
});
afterEach(async () => {
  await berth.call('app_health', {});
  expect(loggedErrors(berth)).toEqual([]);
});

/** Sends mangled forms of these messages, each on a stream of its own, after the first as it is. */
async function fuzzStream(attach: () => Promise<{ ticket: string }>, messages: object[], prefix = '') {
  for (const line of messages.flatMap((message) => mangled(message, 15))) {
    const socket = await openStream(berth, await attach());
    for (const each of [JSON.stringify(messages[0]), line]) socket.send(prefix + each);
    socket.close();
    await once(socket, 'close');
  }
}

test("a terminal's stream", async () => {
  const { terminalId } = await berth.call('terminal_create', { projectId: project.projectId });
  await berth.call('terminal_write', { terminalId, data: 'echo re""ady; exec sleep 600\r' });
  await berth.call('terminal_wait', { terminalId, pattern: 'ready' });
  await fuzzStream(
    () => berth.call('terminal_attach', { terminalId, viewerId: 'fuzz' }),
    [
      { type: 'resize', columns: 80, rows: 24 },
      { type: 'input', data: 'one', sequence: 1, isBinary: true },
      { type: 'drawn', bytes: 1 },
    ],
  );
});

test("the editor's stream", () =>
  fuzzStream(
    () => berth.call('editor_attach', { projectId: project.projectId }),
    [
      { type: 'open', id: 1, path: 'a.txt', recover: { base: 'one\n', sent: [[0, 1, '']], unsent: [] } },
      { type: 'change', id: 1, revision: 1, edits: [[9, 2, 'x']] },
      { type: 'focus', id: 1, selection: [99, 0] },
    ],
    '.',
  ));

test("a tab's stream", async () => {
  const { tabId } = await berth.call('browser_open', { url: await startSite('<input autofocus>') });
  await fuzzStream(
    () => berth.call('tab_attach', { tabId }),
    [
      { type: 'view', width: 800, height: 600, pixelRatio: 1, prefersDark: false, isMac: false },
      { type: 'wheel', x: 1, y: 1, deltaX: 0, deltaY: 1, modifiers: 0 },
      { type: 'paste', text: 'one', html: '', files: [{ name: '', mimeType: '', base64: '%' }] },
    ],
  );
  expect((await berth.call('browser_observe', { tabId })).observation).toContain('textbox');
});

test("DevTools' stream", async () => {
  const { tabId } = await berth.call('browser_open', { url: await startSite('<h1>Inspected</h1>') });
  const key = { key: 'a', code: 'KeyA', keyCode: 65, location: 0, isRepeat: false, text: 'a', modifiers: 0 };
  await fuzzStream(
    () => berth.call('tab_attach_devtools', { tabId }),
    [
      { type: 'view', width: 800, height: 600, pixelRatio: 1, prefersDark: false, isMac: false },
      { type: 'mouse', action: 'mouseMoved', x: 1, y: 1, button: 'none', buttons: 0, clickCount: 0, modifiers: 0 },
      { type: 'key', isDown: true, ...key },
      { type: 'find', text: 'one', step: 0 },
    ],
  );
  expect((await attachPane(berth, tabId, { tool: 'tab_attach_devtools' })).frames).toBeGreaterThan(0);
  expect((await berth.call('browser_observe', { tabId })).observation).toContain('Inspected');
});

test("a plugin's stream", async () => {
  const pluginId = await addPlugin(berth, { namespaces: ['storage', 'tools'], capabilities: ['read'] });
  await fuzzStream(
    () => berth.call('plugin_attach', { pluginId, spaceId: project.spaceId }),
    [
      { id: 1, method: 'storage.set', params: { key: 'one', value: 1 } },
      { id: 2, method: 'tools.call', params: { name: 'workspace_read_file', args: { path: 'a.txt' } } },
    ],
  );
});

test('MCP over stdio still answers after mangled messages', async () => {
  const socket = connect(berth.instance.socket).setEncoding('utf8');
  const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`);
  let heard = '';
  socket.on('data', (text) => (heard += text));
  send({ type: 'act_as', token: (await berth.delegate(project.projectId, 'readOnly')).token });
  send({ type: 'serve_mcp', path: project.path, toolsets: [] });
  await until(() => heard.includes('mcp_ready'));
  const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'Fuzz', version: '1' } };
  send({ jsonrpc: '2.0', id: 0, method: 'initialize', params: hello });
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'workspace_list', arguments: { depth: 1 } },
  };
  socket.write(`${mangled(call).join('\n')}\n`);
  send({ ...call, id: 'last' });
  await until(() => heard.split('\n').some((line) => line.includes('"last"') && line.includes('a.txt')));
  socket.destroy();
});
