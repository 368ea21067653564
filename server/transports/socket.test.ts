import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { MAX_REQUEST_BYTES } from '../protocol/limits.ts';
import { startBerth, type TestBerth } from '../testing/index.ts';
import { LineReader } from './line-reader.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

const HEALTH = { type: 'tool_call', requestId: 'r1', toolName: 'app_health', arguments: {} };

/** Sends these lines, closes its side as `nc` does, and returns every reply. */
async function exchange(...lines) {
  const socket = connect({ path: berth.instance.socket, allowHalfOpen: true });
  socket.end(lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\r\n'));
  return (await text(socket))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('tools are listed and called', async () => {
  const [list, result] = await exchange({ type: 'list_tools' }, HEALTH);
  expect(list.tools).toContainEqual(expect.objectContaining({ name: 'project_open', readOnly: false }));
  expect(result).toMatchObject({
    type: 'tool_result',
    requestId: 'r1',
    result: { ok: true, content: { version: expect.any(String) } },
  });
});

test('a malformed or oversized line gets an error, and the next line is served', async () => {
  const replies = await exchange(
    '{"type":',
    'null',
    { type: 'dance' },
    { type: 'tool_call' },
    'x'.repeat(MAX_REQUEST_BYTES + 1),
    HEALTH,
  );
  expect(replies.map((reply) => reply.error?.code ?? reply.type)).toEqual([
    ...Array(4).fill('PROTOCOL_ERROR'),
    'LIMIT_EXCEEDED',
    'tool_result',
  ]);
});

test('a running call is cancelled by its id', async () => {
  const { path } = await berth.openProject();
  const waiting = { type: 'tool_call', requestId: 7, toolName: 'mcp_connect', arguments: { name: 'Slow', path } };
  const replies = await exchange(waiting, waiting, { type: 'cancel_tool_call', requestId: 7 });
  expect(replies[0].error.message).toContain('already in use');
  expect(replies.at(-1)).toMatchObject({ requestId: 7, result: { error: { code: 'CANCELLED' } } });
});

test('a connection that acts as a delegate cannot take its authority back', async () => {
  const { token } = await berth.delegate((await berth.openProject()).projectId, 'auto');
  const listClients = { ...HEALTH, toolName: 'client_list' };
  const [reply] = await exchange(
    { type: 'act_as', token },
    { type: 'act_as', token: berth.instance.token },
    listClients,
  );
  expect(reply.result.error.code).toBe('PERMISSION_DENIED');
  const refusals = await exchange({ type: 'act_as', token: 'wrong' }, listClients);
  expect(refusals.map(({ error }) => error.code)).toEqual(['PERMISSION_DENIED', 'PERMISSION_DENIED']);
});

test('lines come out whole wherever the chunks break', () => {
  const line = fc.string({ unit: fc.constantFrom(...'aé漢😀 '), maxLength: 8 });
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const seen = [];
      const reader = new LineReader(12, { onLine: (each) => seen.push(each), onOverflow: () => seen.push(null) });
      const bytes = Buffer.from(lines.map((each) => `${each}\n`).join(''));
      for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
      expect(seen).toEqual(lines.map((each) => (Buffer.byteLength(each) > 12 ? null : each)));
    }),
    { seed: 20270102, numRuns: 300 },
  );
});
