import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import {
  defer,
  runCli,
  scratchFolder,
  startBerth,
  type TestBerth,
  testEnvironment,
  until,
} from '../../testing/index.ts';
import { callForText, mcpOverHttp, mcpOverStdio } from '../../testing/mcp.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

const PROTOCOLS = [
  ['2025', {}],
  ['2026-07-28', { versionNegotiation: { mode: { pin: '2026-07-28' } } }],
];
const pending = async () => (await berth.call('permission_list', {})).requests;

async function httpClient(options?, query = '') {
  const project = await berth.openProject({ 'a.txt': 'first\n' });
  const { url, token, clientId } = await berth.call('mcp_client_create', {
    name: 'Helper',
    projectId: project.projectId,
  });
  return { ...project, clientId, client: await mcpOverHttp({ url: url + query, token }, options) };
}

describe.each(PROTOCOLS)('over HTTP, a client of protocol %s', (_, options) => {
  test('is offered annotated tools with no projectId, and none of the owner', async () => {
    const { client } = await httpClient(options);
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === 'workspace_read_file').annotations).toEqual({ readOnlyHint: true });
    expect(tools.find(({ name }) => name === 'workspace_write_file').annotations).toEqual({ destructiveHint: true });
    expect(
      tools.filter(({ name, inputSchema }) => name === 'permission_decide' || inputSchema.properties.projectId),
    ).toEqual([]);
    expect(await callForText(client, 'workspace_read_file', { path: 'a.txt' })).toContain('first');
    expect(await callForText(client, 'permission_list')).toMatch(/^PERMISSION_DENIED: /);
    expect(await callForText(client, 'workspace_read_file', { path: 3 })).toMatch(/^VALIDATION_ERROR: /);
    expect(await callForText(client, 'workspace_red_file')).toMatch(
      /^UNKNOWN_TOOL: .*Did you mean workspace_read_file/,
    );
  });

  test('is told where to get approval, and goes on once it is given', async () => {
    const { client, path } = await httpClient(options);
    const progress = [];
    const writing = callForText(
      client,
      'workspace_write_file',
      { path: 'b.txt', text: 'new\n' },
      { onprogress: (event) => progress.push(event.message) },
    );
    await until(() => progress.length > 0);
    const request = await berth.answer(true);
    expect(progress[0]).toContain(berth.instance.url);
    expect(progress[0]).toContain(request.requestId);
    expect(request.preview.diff).toContain('+new');
    await writing;
    expect(readFileSync(join(path, 'b.txt'), 'utf8')).toBe('new\n');
  });

  test('withdraws its request by cancelling', async () => {
    const { client, clientId } = await httpClient(options);
    const controller = new AbortController();
    const writing = callForText(
      client,
      'workspace_write_file',
      { path: 'b.txt', text: '' },
      { signal: controller.signal },
    );
    await berth.nextRequest();
    controller.abort();
    await expect(writing).rejects.toThrow();
    await until(
      async () => (await berth.call('audit_list', { callerId: clientId, outcome: 'CANCELLED' })).records.length === 1,
    );
    expect(await pending()).toEqual([]);
  });
});

test('toolsets narrow what is listed and what runs', async () => {
  const { client } = await httpClient({}, '?tools=files');
  expect(new Set((await client.listTools()).tools.map(({ name }) => name.split('_')[0]))).toEqual(
    new Set(['workspace']),
  );
  expect(await callForText(client, 'app_health')).toMatch(/^UNKNOWN_TOOL: /);
  expect((await berth.cli(['mcp', '--tools', 'fils'])).stderr).toMatch(/no toolset "fils".*files/);
});

test('a change of mode and a revocation apply to the next call', async () => {
  const { client, clientId } = await httpClient();
  await berth.call('client_set_mode', { clientId, mode: 'readOnly' });
  expect(await callForText(client, 'workspace_write_file', { path: 'b.txt', text: '' })).toContain('read-only mode');
  await berth.call('client_revoke', { clientId });
  await expect(client.listTools()).rejects.toThrow();
});

describe('on stdio', () => {
  test.each(PROTOCOLS)(
    'a client of protocol %s is approved once, for the project that holds its folder',
    async (_, options) => {
      const { path, projectId } = await berth.openProject({ 'src/a.txt': 'first\n' });
      const first = await mcpOverStdio(berth.env, join(path, 'src'), [], options);
      await first.listTools();
      const reading = callForText(first, 'workspace_read_file', { path: 'src/a.txt' });
      expect(await berth.answer(true)).toMatchObject({
        projectId,
        caller: { name: 'Test agent (stdio)' },
        needs: [{ kind: 'connect' }],
      });
      expect(await reading).toContain('first');
      expect(
        await callForText(await mcpOverStdio(berth.env, path, [], options), 'workspace_read_file', {
          path: 'src/a.txt',
        }),
      ).toContain('first');
    },
  );

  test('a denied client reads nothing', async () => {
    const { path } = await berth.openProject({ 'a.txt': 'first\n' });
    const client = await mcpOverStdio(berth.env, path);
    await berth.nextRequest();
    const told = [];
    const reading = callForText(
      client,
      'workspace_read_file',
      { path: 'a.txt' },
      { onprogress: (event) => told.push(event) },
    );
    await until(() => told.length > 0);
    await berth.answer(false);
    expect(await reading).toMatch(/^PERMISSION_DENIED: The user denied/);
  });

  test("grants given with the first connection are that client's alone, and a conversation's end with it", async () => {
    const { path, projectId } = await berth.openProject({ '.env': 'KEY=1\n' });
    const client = await mcpOverStdio(berth.env, path);
    const { requestId } = await berth.nextRequest();
    await berth.call('permission_decide', {
      requestId,
      allow: true,
      lasts: 'project',
      grants: [{ kind: 'write', target: '.' }],
    });
    expect(await callForText(client, 'workspace_write_file', { path: 'a.txt', text: '' })).not.toMatch(/^[A-Z_]+:/);
    const other = (await berth.delegate(projectId)).attempt('workspace_write_file', { path: 'b.txt', text: '' });
    await berth.answer(false);
    expect((await other).ok).toBe(false);

    const reading = callForText(client, 'workspace_read_file', { path: '.env' });
    await berth.answer(true, 'conversation');
    expect(await reading).toContain('KEY=1');
    const kinds = async () =>
      (await berth.call('grant_list', {})).grants
        .filter((grant) => grant.projectId === projectId)
        .map(({ kind }) => kind);
    expect(await kinds()).toEqual(['write', 'secret']);
    await client.close();
    await until(async () => (await kinds()).join() === 'write');
  });

  test('a client in a worktree inside the project is bound to the worktree', async () => {
    const { path } = await berth.openProject({ 'a.txt': '' });
    const git = (line) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', ...line.split(' ')], {
        cwd: path,
        env: berth.env,
        stdio: 'ignore',
      });
    for (const line of ['init', 'commit --allow-empty -m first', 'worktree add trees/one']) git(line);
    await mcpOverStdio(berth.env, join(path, 'trees/one'));
    expect((await berth.answer(false)).needs).toEqual([{ kind: 'connect', target: join(path, 'trees/one') }]);
  });

  test('the server is started if none runs, and the home folder is refused as a project', async () => {
    const env = testEnvironment(scratchFolder());
    defer(() => runCli(['app', 'stop'], env));
    expect(await callForText(await mcpOverStdio(env, env.HOME), 'app_health')).toMatch(
      /^PERMISSION_DENIED: .*too wide/,
    );
    expect((await runCli(['app', 'health'], env)).exitCode).toBe(0);
  });
});
