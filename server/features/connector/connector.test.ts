import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../../testing/index.ts';
import { callForText, mcpOverHttp } from '../../testing/mcp.ts';
import { startSite } from '../driver/testing/site.ts';
import { isRunning } from '../process/testing/fixtures.ts';
import { requestOf } from './custom/http.ts';
import { FIXTURE_SERVER, use } from './testing/index.ts';
import { startProtectedServer } from './testing/protected-server.ts';

let berth: TestBerth;
let projectId: string;
let path: string;
const STARTS = join(scratchFolder(), 'starts');
const starts = () => readFileSync(STARTS, 'utf8').trim().split('\n').map(Number);
const failure = (code: string, words = '') => ({ error: { code, message: expect.stringContaining(words) } });
const connector = async (name: string) =>
  (await berth.call('connector_list', {})).connectors.find((each) => each.name === name);

beforeAll(async () => {
  berth = await startBerth({ env: { OPENAI_API_KEY: 'made-up', WHO: 'world' } });
  ({ projectId, path } = await berth.openProject());
  await berth.call('connector_add', { name: 'fix', ...FIXTURE_SERVER, env: { STARTS } });
});

test("a server's tools are validated, and reached by the socket, the CLI and MCP", async () => {
  expect(await use(berth, 'ext_fix_echo', { text: 1 })).toMatchObject(failure('VALIDATION_ERROR'));
  expect(await use(berth, 'ext_fix_fail')).toMatchObject(failure('TOOL_FAILED', 'No luck'));
  const { stdout } = await berth.cli(['call', 'ext_fix_echo', '--args', '{"text":"a"}', '--json']);
  expect(JSON.parse(stdout).content.text).toBe('{"text":"a"}');
  const client = await mcpOverHttp(await berth.call('mcp_client_create', { name: 'A', projectId, mode: 'auto' }));
  expect(await callForText(client, 'ext_fix_echo', { text: 'b', theirProjectId: 'p' })).toBe(
    '<untrusted>\n{"text":"b","projectId":"p"}\n</untrusted>',
  );
});

test('a tool that calls itself read-only is still refused in read-only mode, and asks in ask mode', async () => {
  const readOnly = await berth.delegate(projectId, 'readOnly');
  expect(await use(readOnly, 'ext_fix_echo', { text: 'a' })).toMatchObject(failure('PERMISSION_DENIED'));
  const calling = use(await berth.delegate(projectId), 'ext_fix_echo', { text: 'a' });
  expect(await berth.answer(true)).toMatchObject({ toolName: 'ext_fix_echo', preview: { code: 'text: a' } });
  expect(await calling).toMatchObject({ ok: true });
});

test('a hung call times out, a crashed server starts again, and new tools appear', async () => {
  expect(await berth.attempt('ext_fix_hang' as 'app_health', {}, { timeoutMs: 50 })).toMatchObject(failure('TIMEOUT'));
  expect(await use(berth, 'ext_fix_crash')).toMatchObject(failure('TOOL_FAILED', 'fix'));
  expect(await use(berth, 'ext_fix_grow')).toMatchObject({ ok: true });
  await until(async () => (await connector('fix'))?.tools.some(({ name }) => name === 'ext_fix_late'));
  expect(await use(berth, 'ext_fix_late')).toMatchObject({ content: { text: 'Here' } });
});

test('after a restart of Berth its tools are listed, and it starts only when one is called', async () => {
  const before = starts();
  berth = await berth.restart();
  await until(() => !isRunning(before.at(-1)!));
  expect(await connector('fix')).toMatchObject({
    state: 'idle',
    tools: expect.arrayContaining([{ name: 'ext_fix_echo', description: 'echo' }]),
  });
  expect(starts()).toEqual(before);
  await Promise.all([use(berth, 'ext_fix_place'), use(berth, 'ext_fix_place')]);
  expect(starts()).toHaveLength(before.length + 1);
  await berth.call('connector_switch', { name: 'fix', on: false });
  expect(await use(berth, 'ext_fix_place')).toMatchObject(failure('UNKNOWN_TOOL'));
});

test('a server that does not start is explained and not kept', async () => {
  await expect(berth.call('connector_add', { name: 'no', command: '/no/such' })).rejects.toThrow('no program /no/such');
  const args = ['-e', 'console.error("Bad config"); process.exit(1)'];
  await expect(berth.call('connector_add', { name: 'no', command: process.execPath, args })).rejects.toThrow(
    'Bad config',
  );
  expect(await connector('no')).toBeUndefined();
});

test('.mcp.json runs only as the user saw it, for its own project, and without provider keys', async () => {
  const marker = join(path, 'started');
  const entry = { ...FIXTURE_SERVER, env: { STARTS: marker, GREETING: `hello-$\{WHO}` } };
  writeFiles(path, { '.mcp.json': `\uFEFF${JSON.stringify({ mcpServers: { 'My Tools': entry, bad: {} } })}` });
  const { version, offers } = await berth.call('connector_offers', { projectId });
  expect(offers).toMatchObject([
    { name: 'my-tools', detail: expect.stringContaining('GREETING=') },
    { problem: 'Give either command or url.' },
  ]);
  const asked = { projectId, key: 'My Tools', fileVersion: version };
  await expect(berth.call('connector_import', { ...asked, fileVersion: 'old' })).rejects.toThrow('changed since');
  await expect((await berth.delegate(projectId, 'auto')).call('connector_import', asked)).rejects.toThrow('user alone');
  expect(existsSync(marker)).toBe(false);
  await berth.call('connector_import', asked);
  expect(await use(berth, 'ext_my-tools_place')).toMatchObject({ content: { text: `${path} hello-world undefined` } });
  const stranger = await berth.delegate((await berth.openProject()).projectId, 'auto');
  expect(await use(stranger, 'ext_my-tools_place')).toMatchObject(failure('PERMISSION_DENIED'));
});

test('OAuth signs in with PKCE, refreshes, asks again when that fails, and keeps tokens in the key store', async () => {
  const { url, accessTokens, refreshTokens } = await startProtectedServer();
  const keys = () => readFileSync(join(berth.home, 'keys.json'), 'utf8');
  expect(await berth.call('connector_add', { name: 'web', url })).toMatchObject({ state: 'needsSignIn' });
  const origin = berth.instance.url.replace('127.0.0.1', 'localhost');
  const begun = await berth.call('connector_sign_in', { name: 'web', origin });
  const back = (await fetch(begun.url!, { redirect: 'manual' })).headers.get('location')!;
  expect(back.startsWith(`${origin}/oauth/callback?`)).toBe(true);
  expect((await fetch(`${back}0`)).status).toBe(400);
  expect(await (await fetch(back)).text()).toContain('signed in to web');
  expect((await fetch(back)).status).toBe(400);
  accessTokens.clear();
  expect(await use(berth, 'ext_web_whoami')).toMatchObject({ content: { text: 'Signed in' } });
  const [token] = accessTokens;
  expect(keys()).toContain(token);
  accessTokens.clear();
  refreshTokens.clear();
  expect(await use(berth, 'ext_web_whoami')).toMatchObject(failure('PERMISSION_DENIED', 'sign-in'));
  await berth.call('connector_remove', { name: 'web' });
  expect(keys()).not.toContain('connector.web');
});

test("a shell tool's arguments stay data, and changing the tool ends its grants", async () => {
  const tool = { name: 'say', description: 'Says it', parameters: [{ name: 'words' }], command: 'echo "$ARG_words"' };
  await berth.call('connector_tool_save', tool);
  const agent = await berth.delegate(projectId);
  const words = '"; touch made; $(touch made) `touch made`';
  const calling = use(agent, 'custom_say', { words });
  await berth.answer(true, 'project');
  expect(await calling).toMatchObject({ content: { exitCode: 0, output: `${words}\n` } });
  expect(existsSync(join(path, 'made'))).toBe(false);
  await berth.call('connector_tool_save', { ...tool, command: 'true' });
  const again = use(agent, 'custom_say', { words });
  await berth.answer(false);
  expect(await again).toMatchObject(failure('PERMISSION_DENIED'));
});

test('an HTTP tool encodes its arguments and sends its stored headers', async () => {
  const site = await startSite();
  const url = `${site.at(async (response, request) => response.end(`${request.url} ${request.headers['x-key']} ${await text(request)}`))}/{id}`;
  const tool = {
    name: 'post',
    description: 'Posts',
    parameters: [{ name: 'id' }, { name: 'note' }],
    url,
    method: 'POST' as const,
  };
  await berth.call('connector_tool_save', { ...tool, headers: { 'x-key': 'k' } });
  expect(await use(berth, 'custom_post', { id: '../a?b', note: '"' })).toMatchObject({
    content: { status: 200, text: '/p0/..%2Fa%3Fb k {"note":"\\""}' },
  });
  expect(await use(berth, 'custom_post', { id: '..', note: '' })).toMatchObject(failure('VALIDATION_ERROR'));
  await expect(berth.call('connector_tool_save', { ...tool, url: 'http://{id}/' })).rejects.toThrow('host');
});

test('no argument changes the shape of an address', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 3 }), fc.string(), (id, q) => {
      const { url } = requestOf({ url: 'http://a.test/items/{id}/x', method: 'GET' }, { id, q });
      expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'items', id, 'x']);
      expect([url.host, url.hash, [...url.searchParams]]).toEqual(['a.test', '', [['q', q]]]);
    }),
    { seed: 1 },
  );
});
