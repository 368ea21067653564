import { beforeAll, expect, test } from '@jest/globals';
import { createTRPCClient, createWSClient, httpLink, wsLink } from '@trpc/client';
import WebSocket from 'ws';
import { openTunnel } from '../../../e2e/testing/tunnel.ts';
import { defer, scratchFolder, startBerth, type TestBerth, until } from '../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

const overHttp = (headers = {}) =>
  createTRPCClient({
    links: [
      httpLink({
        url: `${berth.instance.url}/api/trpc`,
        headers: { authorization: `Bearer ${berth.instance.token}`, ...headers },
      }),
    ],
  });

function overSocket(origin = berth.instance.url) {
  const client = createWSClient({
    url: `${origin.replace('http', 'ws')}/api/trpc`,
    WebSocket,
    connectionParams: { token: berth.instance.token },
    retryDelayMs: () => 20,
  });
  defer(() => client.close());
  return createTRPCClient({ links: [wsLink({ client })] });
}

const first = (procedure, input?) => new Promise((onData, onError) => procedure.subscribe(input, { onData, onError }));

test.each([
  ['HTTP', overHttp],
  ['WebSocket', overSocket],
])('over %s, reads are queries, the rest mutations, and a failure carries its code', async (_, connect) => {
  const client = connect();
  const path = scratchFolder();
  const { projectId } = await client.project_open.mutate({ path });
  expect((await client.project_list.query()).projects).toContainEqual(expect.objectContaining({ projectId, path }));
  expect(await client.tool_call.mutate({ toolName: 'project_find', arguments: { path } })).toEqual({ projectId });
  await expect(client.project_open.mutate({ path: `${path}/none` })).rejects.toMatchObject({
    data: { code: 'NOT_FOUND', httpStatus: 404 },
  });
  await expect(client.project_open.mutate({})).rejects.toMatchObject({ data: { code: 'VALIDATION_ERROR' } });
  await expect(client.project_fly.mutate({})).rejects.toMatchObject({ data: { code: 'UNKNOWN_TOOL' } });
  await expect(client.project_open.query({ path })).rejects.toThrow('procedure');
});

test('a header sets the time limit of one call', async () => {
  const { path } = await berth.openProject();
  await expect(overHttp({ 'berth-timeout-ms': '30' }).mcp_connect.mutate({ name: 'Slow', path })).rejects.toMatchObject(
    { data: { code: 'TIMEOUT' } },
  );
});

test('pushed state resumes after a dropped connection with only what was missed', async () => {
  const tunnel = await openTunnel(berth.instance.url);
  const updates = [];
  overSocket(tunnel.origin).topic_follow.subscribe({ topic: 'settings' }, { onData: ({ data }) => updates.push(data) });
  await until(() => updates.length === 1);
  tunnel.cut();
  await berth.call('settings_set', { key: 'permissions.waitSeconds', value: 200 });
  tunnel.restore();
  await until(() => updates.length === 2);
  expect(updates).toMatchObject([
    { type: 'snapshot' },
    { type: 'changes', set: [['permissions.waitSeconds', { value: 200 }]], removed: [] },
  ]);
});

test('a call that is resent never runs twice, not even after a restart', async () => {
  const { epoch } = await first(overSocket().session_follow);
  const call = { toolName: 'token_create', arguments: { name: 'Once' }, key: { epoch, page: 'p', sequence: 0 } };
  const answer = await first(overSocket().tool_run, call);
  expect(answer.result.ok).toBe(true);
  expect(await first(overSocket().tool_run, call)).toEqual(answer);

  berth = await berth.restart();
  expect((await first(overSocket().tool_run, call)).result.error.message).toContain('outcome is unknown');
  expect((await berth.call('client_list', {})).clients.filter(({ name }) => name === 'Once')).toHaveLength(1);
});
