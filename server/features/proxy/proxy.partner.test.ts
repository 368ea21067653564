import { expect, test } from '@jest/globals';
import { startBerth } from '../../testing/index.ts';
import { startLlamaCpp, startOllama } from '../model/testing/local-servers.ts';
import { clientFor } from './testing/proxy.ts';

test.each([
  ['ollama', startOllama],
  ['openai-compatible', startLlamaCpp],
])(
  'the official client streams from a real %s server through the proxy',
  async (kind, start) => {
    const berth = await startBerth();
    await berth.call('model_provider_add', { name: 'local', kind, baseUrl: await start() });
    const client = await clientFor(berth);
    const model = (await client.models.list()).data.find(({ id }) => id.includes('chat')).id;
    const request = { model, messages: [{ role: 'user', content: 'Hello' }], max_tokens: 8, seed: 1, temperature: 0 };
    const streamed = await client.chat.completions
      .stream({ ...request, stream_options: { include_usage: true } })
      .finalChatCompletion();
    expect(streamed).toMatchObject({ choices: [{ finish_reason: 'length' }], usage: { completion_tokens: 8 } });
    expect((await client.chat.completions.create(request)).choices[0].message.content).toBe(
      streamed.choices[0].message.content,
    );
    if (kind !== 'ollama') return;
    const { data } = await client.embeddings.create({ model: 'local/embed', input: ['one', 'two'] });
    expect(data[0].embedding).not.toEqual(data[1].embedding);
  },
  600_000,
);
