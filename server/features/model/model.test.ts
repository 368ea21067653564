import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, until } from '../../testing/index.ts';
import { ollamaAddress } from './ollama.ts';
import { addModel, type ScriptedModel, startModel } from './testing/index.ts';

const KEY = 'dummy-0123456789abcdef';
let berth: TestBerth;
let model: ScriptedModel;

const complete = (name = 'openai-compatible') =>
  berth.attempt('model_complete', { model: `${name}/scripted`, prompt: 'Hi' });
const failure = (pattern: RegExp) => ({ ok: false, error: { message: expect.stringMatching(pattern) } });

beforeAll(async () => {
  model = await startModel();
  berth = await startBerth({ env: { OLLAMA_HOST: model.origin, ANTHROPIC_API_KEY: 'dummy-from-the-environment' } });
  for (const kind of ['openai-compatible', 'openai', 'anthropic', 'google', 'ollama'] as const) {
    await berth.call('model_provider_add', { name: kind, kind, baseUrl: `${model.baseUrl}/`, apiKey: ` ${KEY}\n` });
  }
});

test.each([
  ['openai-compatible', '/v1/chat/completions', 'authorization'],
  ['openai', '/v1/responses', 'authorization'],
  ['anthropic', '/v1/messages', 'x-api-key'],
  ['google', '/v1/models/scripted:streamGenerateContent', 'x-goog-api-key'],
  ['ollama', '/api/chat', 'authorization'],
])('%s streams an answer, with the key in its own header', async (kind, path, header) => {
  model.script({ text: ['Hel', 'lo é'] });
  expect(await complete(kind)).toMatchObject({ content: { text: 'Hello é' } });
  expect(model.heard).toMatchObject([{ path, headers: { [header]: expect.stringContaining(KEY) } }]);
  expect((await berth.call('model_list', {})).models).toContain(`${kind}/scripted`);
});

test('the key is only in a private file, even when the provider quotes it', async () => {
  model.script({ failure: { status: 401, message: `Incorrect API key: ${KEY}` } });
  const refused = await complete();
  expect(refused).toMatchObject(failure(/refused the key/));
  expect(model.heard).toHaveLength(1);
  const listed = await berth.call('model_provider_list', {});
  expect(listed.keyStore).toBe('file');
  expect(statSync(listed.keyFile).mode & 0o777).toBe(0o600);
  expect(JSON.stringify([refused, listed, await berth.call('audit_list', {})])).not.toContain(KEY);
  const holders = readdirSync(berth.home, { recursive: true, encoding: 'utf8' }).filter(
    (name) => statSync(join(berth.home, name)).isFile() && readFileSync(join(berth.home, name)).includes(KEY),
  );
  expect(holders).toEqual(['keys.json']);
});

test('a key follows neither a redirect nor a change of address, and none comes from the environment', async () => {
  const other = await startModel();
  model.script({ failure: { status: 307, headers: { location: `${other.baseUrl}/messages` } } });
  expect(await complete('anthropic')).toMatchObject(failure(/redirects/));
  const { providers } = await berth.call('model_provider_list', {});
  const moved = await berth.attempt('model_provider_update', {
    providerId: providers[0]!.providerId,
    baseUrl: other.baseUrl,
  });
  expect(moved).toMatchObject(failure(/Enter it again/));
  expect(other.heard).toEqual([]);

  await berth.call('model_provider_add', { name: 'keyless', kind: 'anthropic', baseUrl: other.baseUrl });
  await complete('keyless');
  expect(JSON.stringify(other.heard[0]!.headers)).not.toContain('dummy');
});

test('rate limits and overloads are retried, and an empty account is not', async () => {
  const now = { 'retry-after': '0' };
  model.script({ failure: { status: 429, headers: now } }, { failure: { status: 529, headers: now } }, 'At last');
  expect(await complete()).toMatchObject({ content: { text: 'At last' } });

  model.script(...Array(9).fill({ failure: { status: 503, headers: now } }));
  expect(await complete()).toMatchObject(failure(/overloaded/));
  expect(model.heard).toHaveLength(5);

  for (const refusal of [{ message: 'insufficient_quota' }, { headers: { 'retry-after': '86400' } }]) {
    model.script({ failure: { status: 429, ...refusal } });
    expect(await complete()).toMatchObject({ ok: false, error: { code: 'LIMIT_EXCEEDED' } });
    expect(model.heard).toHaveLength(1);
  }
});

test('other failures name their cause', async () => {
  model.script({ failure: { status: 404 } }, { failure: { status: 400, message: 'maximum context length is 8192' } });
  expect(await complete()).toMatchObject(failure(/does not know this model/));
  expect(await complete()).toMatchObject(failure(/too long for the model/));
  expect(await complete('nobody')).toMatchObject(failure(/no model provider named "nobody"/));
  for (const baseUrl of [undefined, 'localhost:8080', 'http://me:secret@localhost/v1']) {
    expect(
      await berth.attempt('model_provider_add', { name: 'bad', kind: 'openai-compatible', baseUrl }),
    ).toMatchObject(failure(/^baseUrl/));
  }
});

test('cancelling a call hangs up on the provider', async () => {
  model.script({ text: 'And so', hold: new Promise(() => {}) });
  const controller = new AbortController();
  const result = berth.attempt(
    'model_complete',
    { model: 'openai-compatible/scripted', prompt: 'Hi' },
    { signal: controller.signal },
  );
  await until(() => model.heard[0]);
  controller.abort();
  expect(await result).toMatchObject({ error: { code: 'CANCELLED' } });
  await until(() => model.heard[0]!.wasAbandoned);
});

test('Ollama is found, pulls with progress, and is given a context size that the model allows', async () => {
  expect((await berth.call('model_find_ollama', {})).ollama).toEqual({ baseUrl: model.origin, models: ['scripted'] });
  model.contextTokens = 8192;
  const done: unknown[] = [];
  await berth.call('model_pull', { model: 'ollama/scripted' }, { onProgress: (event) => done.push(event.done) });
  expect(done).toEqual([0, 50, 100, undefined]);
  model.script('Hi');
  await complete('ollama');
  expect(model.heard[0]!.body).toMatchObject({ options: { num_ctx: 8192 }, truncate: false, shift: false });
});

test('no model is called while the rules are lost', async () => {
  const damaged = await startBerth({ home: scratchFolder({ 'berth.db': 'not a database '.repeat(500) }) });
  const untouched = await addModel(damaged);
  expect(await damaged.attempt('model_complete', { model: 'test/scripted', prompt: 'Hi' })).toMatchObject({
    error: { code: 'PERMISSION_DENIED' },
  });
  expect(untouched.heard).toEqual([]);
});

test('OLLAMA_HOST is read as Ollama reads it', () => {
  expect(['0.0.0.0', ':9000', 'localhost:80', 'https://box', ''].map(ollamaAddress)).toEqual([
    'http://127.0.0.1:11434',
    'http://127.0.0.1:9000',
    'http://localhost',
    'https://box',
    undefined,
  ]);
});
