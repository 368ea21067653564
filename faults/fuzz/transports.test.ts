import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import WebSocket from 'ws';
import { ERROR_CODES } from '../../server/protocol/result.ts';
import { startBerth, type TestBerth } from '../../server/testing/index.ts';
import { mangled } from './testing/mangle.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});
afterEach(async () => {
  expect((await berth.attempt('app_health')).ok).toBe(true);
  expect(berth.readLog()).not.toMatch(/"level":50/);
});

async function postEach(path: string, token: string, bodies: string[]) {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2025-11-25',
  };
  const statuses = new Set();
  for (const body of bodies) {
    const response = await fetch(berth.instance.url + path, { method: 'POST', headers, body });
    statuses.add(response.status);
    await response.text();
  }
  return [...statuses].sort();
}

test('the socket answers each mangled line with a result or a coded error', async () => {
  const lines = mangled({
    type: 'tool_call',
    requestId: 'r',
    toolName: 'project_find',
    arguments: { path: '/' },
    timeoutMs: 9000,
  });
  const replies = (await text(connect({ path: berth.instance.socket, allowHalfOpen: true }).end(lines.join('\n'))))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies).toHaveLength(lines.length);
  expect(
    replies.filter(({ error, result }) => !result?.ok && !ERROR_CODES.includes((error ?? result.error).code)),
  ).toEqual([]);
});

test('the WebSocket stays usable after mangled messages', async () => {
  const socket = new WebSocket(`${berth.instance.url.replace('http', 'ws')}/api/trpc`, {
    headers: { authorization: `Bearer ${berth.instance.token}` },
  });
  await once(socket, 'open');
  const answered = new Promise((resolve) =>
    socket.on('message', (data) => String(data).includes('"last"') && resolve(JSON.parse(data))),
  );
  for (const line of mangled({
    id: 1,
    method: 'subscription',
    params: { path: 'topic_follow', input: { topic: 'settings', scope: 'x', lastEventId: 'a:1' } },
  }))
    socket.send(line);
  socket.send(JSON.stringify({ id: 'last', method: 'query', params: { path: 'app_health' } }));
  expect((await answered).result.data.version).toEqual(expect.any(String));
  socket.close();
});

test('tRPC and MCP blame mangled requests on the client', async () => {
  const { token } = await berth.delegate((await berth.openProject()).projectId, 'readOnly');
  expect(
    await postEach(
      '/api/trpc/tool_call',
      berth.instance.token,
      mangled({ toolName: 'project_find', arguments: { path: '/' } }),
    ),
  ).toEqual([200, 400, 404]);
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'workspace_read_file', arguments: { path: 'a' }, _meta: { progressToken: 1 } },
  };
  expect((await postEach('/mcp', token, mangled(call))).filter((status) => status >= 500)).toEqual([]);
});

test('every tool refuses an argument of the wrong type, and names it', async () => {
  const wrong = [];
  for (const { name, inputSchema } of (await berth.call('app_tools', {})).tools) {
    const [key, schema] = Object.entries(inputSchema.properties ?? {}).find(
      ([, each]) => typeof each.type === 'string',
    ) ?? ['unknown', {}];
    const { error } = await berth.attempt(name, { [key]: schema.type === 'boolean' ? 'yes' : true });
    if (error?.code !== 'VALIDATION_ERROR' || !error.message.includes(key)) wrong.push([name, error]);
  }
  expect(wrong).toEqual([]);
});
