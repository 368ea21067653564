import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import OpenAI from 'openai';
import { until } from '../../testing/index.ts';
import { clientFor, MODEL, say, startProxy } from './testing/proxy.ts';

let { berth, model, client } = {} as Awaited<ReturnType<typeof startProxy>>;
beforeAll(async () => {
  ({ berth, model, client } = await startProxy());
});

const HELLO = { model: MODEL, messages: [{ role: 'user', content: 'Hello' }] };
const WEATHER = {
  type: 'function',
  function: { name: 'weather', parameters: { type: 'object', properties: { city: { type: 'string' } } } },
};
const PIXEL = 'data:image/png;base64,iVBORw0KGgo=';

test('models are listed under their provider', async () => {
  expect((await client.models.list()).data).toMatchObject([{ id: MODEL, owned_by: 'test' }]);
  expect((await client.models.retrieve(MODEL)).id).toBe(MODEL);
});

test("messages, images and sampling options reach the provider, with its own key and not the app's", async () => {
  model.script({ text: ['Hi ', 'there'], inputTokens: 11 });
  const options = {
    temperature: 0,
    top_p: 0.5,
    seed: 7,
    stop: ['END'],
    max_tokens: 9,
    presence_penalty: 1,
    frequency_penalty: -1,
    top_k: 3,
  };
  const messages = [
    { role: 'system', content: 'Be brief' },
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Look' },
        { type: 'image_url', image_url: { url: PIXEL } },
      ],
    },
  ];
  const reply = await client.chat.completions.create({ model: MODEL, messages, ...options });
  expect(reply).toMatchObject({
    model: MODEL,
    choices: [{ message: { content: 'Hi there' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 11, total_tokens: 18 },
  });
  expect(model.heard[0].body).toMatchObject({ model: 'scripted', messages, ...options });
  expect(model.heard[0].headers.authorization).toBe('Bearer provider-key');
});

test('a schema is strict only if asked, and OpenAI gets the options that its newer API lacks', async () => {
  await berth.call('model_provider_add', {
    name: 'openai',
    kind: 'openai',
    baseUrl: model.baseUrl,
    apiKey: 'provider-key',
  });
  for (const [name, strict] of [
    [MODEL, undefined],
    ['openai/scripted', undefined],
    [MODEL, true],
  ]) {
    model.script('{}');
    const response_format = { type: 'json_schema', json_schema: { name: 'a', schema: { type: 'object' }, strict } };
    await client.chat.completions.create({ ...HELLO, model: name, response_format, stop: 'END' });
    expect(model.heard[0].body).toMatchObject({
      stop: ['END'],
      response_format: { json_schema: { strict: strict ?? false } },
    });
    expect(model.heard[0].raw).not.toContain('strictJsonSchema');
  }
});

test.each(['openai-compatible', 'anthropic', 'google', 'ollama'])(
  'a tool call from %s is streamed, and its result is sent back',
  async (kind) => {
    await berth.call('model_provider_add', { name: kind, kind, baseUrl: model.baseUrl, apiKey: 'provider-key' });
    model.script({ text: 'Checking', calls: [['weather', { city: 'Oslo' }]] }, 'Cold');
    const request = { ...HELLO, model: `${kind}/scripted`, tools: [WEATHER] };
    const { choices, usage } = await client.chat.completions
      .stream({ ...request, stream_options: { include_usage: true } })
      .finalChatCompletion();
    const [{ message, finish_reason }] = choices;
    expect([finish_reason, message.content, usage.completion_tokens]).toEqual(['tool_calls', 'Checking', 7]);
    expect(message.tool_calls).toMatchObject([{ function: { name: 'weather', arguments: '{"city":"Oslo"}' } }]);
    const messages = [
      ...HELLO.messages,
      message,
      { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'minus nine' },
    ];
    expect((await client.chat.completions.create({ ...request, messages })).choices[0].message.content).toBe('Cold');
    expect(model.heard[1].raw).toContain('minus nine');
  },
);

test('embeddings come as base64, which the official client asks for, or as numbers', async () => {
  for (const encoding_format of [undefined, 'float']) {
    const { data, usage } = await client.embeddings.create({ model: MODEL, input: ['abc', 'a'], encoding_format });
    expect([data.map(({ embedding }) => [...embedding]), usage.prompt_tokens]).toEqual([
      [
        [3, 1],
        [1, 1],
      ],
      2,
    ]);
  }
});

test("errors have OpenAI's shape", async () => {
  await expect(say(client, 'Hi', 'none/x')).rejects.toMatchObject({ status: 404, code: 'model_not_found' });
  await expect(client.chat.completions.create({ ...HELLO, n: 2 })).rejects.toMatchObject({ status: 400, param: 'n' });
  await expect(client.embeddings.create({ model: MODEL, input: [1, 2] })).rejects.toMatchObject({
    status: 400,
    param: 'input',
  });
  model.script(
    { failure: { status: 400, message: 'maximum context length is 8' } },
    { failure: { status: 401, message: 'bad provider-key' } },
  );
  await expect(say(client, 'Hi')).rejects.toMatchObject({ status: 400, code: 'context_length_exceeded' });
  await expect(say(client, 'Hi')).rejects.toMatchObject({
    status: 502,
    message: expect.not.stringContaining('provider-key'),
  });
});

test('a client that hangs up ends the call upstream', async () => {
  model.script({ text: 'One', hold: new Promise(() => {}) });
  for await (const _ of await client.chat.completions.create({ ...HELLO, stream: true })) break;
  await until(() => model.heard[0].wasAbandoned);
});

test('a key is stored hashed, opens nothing else, and ends its calls when revoked', async () => {
  const own = await clientFor(berth, 'Short-lived');
  const headers = { authorization: `Bearer ${own.apiKey}` };
  for (const path of ['/api/trpc/app_health', '/mcp'])
    expect((await fetch(berth.instance.url + path, { headers })).status).toBe(401);
  await expect(new OpenAI({ apiKey: berth.instance.token, baseURL: own.baseURL }).models.list()).rejects.toMatchObject({
    status: 401,
  });
  const stored = readdirSync(berth.home).filter((name) => name.startsWith('berth.db'));
  expect(stored.filter((name) => readFileSync(join(berth.home, name)).includes(own.apiKey))).toEqual([]);

  model.script({ text: 'One', hold: new Promise(() => {}) });
  const { keyId } = (await berth.call('proxy_key_list', {})).keys.at(-1);
  const reading = async () => {
    for await (const chunk of await own.chat.completions.create({ ...HELLO, stream: true })) {
      if (chunk.choices[0].delta.content) await berth.call('proxy_key_revoke', { keyId });
    }
  };
  await expect(reading()).rejects.toThrow('revoked');
  await expect(say(own, 'Hi')).rejects.toMatchObject({ status: 401, code: 'invalid_api_key' });
});
