import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { defer, type TestBerth } from '../../../testing/index.ts';

/** Each concept is an axis. The two models put them in opposite order, so mixed vectors give wrong answers. */
const CONCEPTS = [/car\b|automobile/i, /doctor|physician/i, /money|invoice/i];

/** Scripted embedding models, `vectors/one` and `vectors/two`. */
export async function addEmbeddingModel(berth: TestBerth) {
  const model = { heard: [] as string[], isDown: false };
  const server = createServer(async (request, response) => {
    const { input, model: name } = (await json(request)) as { input: string[]; model: string };
    response.setHeader('content-type', 'application/json');
    if (model.isDown || input.some((text) => text.includes('UNEMBEDDABLE')))
      return response.writeHead(400).end('{"error":{"message":"Scripted failure"}}');
    model.heard.push(...input);
    const axes = name === 'one' ? CONCEPTS : CONCEPTS.toReversed();
    const data = input.map((text, index) => {
      const embedding = axes.map((concept) => Number(concept.test(text)));
      return { index, embedding: [...embedding, Number(!embedding.includes(1))] };
    });
    response.end(JSON.stringify({ data }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  await berth.call('model_provider_add', { name: 'vectors', kind: 'openai-compatible', baseUrl });
  return model;
}
