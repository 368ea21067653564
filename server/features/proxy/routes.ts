import type { IncomingMessage, ServerResponse } from 'node:http';
import * as z from 'zod';
import { bearerOf, readJson } from '../../core/index.ts';
import { MAX_REQUEST_BYTES } from '../../protocol/limits.ts';
import type { ToolError } from '../../protocol/result.ts';
import type { CallOrigin, Models } from '../model/index.ts';
import { streamReply, wholeReply } from './chat-reply.ts';
import { ChatBody, chatRequestOf } from './chat-request.ts';
import { ProxyError, sendError } from './errors.ts';
import type { ProxyKeys } from './keys.ts';

const MAX_INPUTS = 2048;
const EmbeddingBody = z.object({
  model: z.string(),
  input: z.union(
    [z.string(), z.array(z.string()).min(1).max(MAX_INPUTS)],
    `Give a string, or up to ${MAX_INPUTS} strings. Token ids differ between models, so they are not taken`,
  ),
  encoding_format: z.enum(['float', 'base64']).nullish(),
  dimensions: z.int().nullish(),
});

async function readBody<Body>(request: IncomingMessage, schema: z.ZodType<Body>): Promise<Body> {
  const json = await readJson(request, MAX_REQUEST_BYTES).catch(({ code, message }: ToolError) => {
    throw new ProxyError(code === 'LIMIT_EXCEEDED' ? 413 : 400, null, message);
  });
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const param = issue?.path.join('.') || null;
  throw new ProxyError(400, null, `${param ?? 'The body'}: ${issue?.message}.`, param);
}

/** A provider that does not answer is left out, so that one stopped server does not hide the rest. */
async function listModels(models: Models): Promise<{ id: string }[]> {
  const lists = models.providers.all.values().map(async (provider) => {
    const ids = await models.list(provider).catch(() => []);
    return ids.map((id) => ({ id: `${provider.name}/${id}`, object: 'model', created: 0, owned_by: provider.name }));
  });
  return (await Promise.all(lists)).flat();
}

async function embed(
  models: Models,
  { model, input, encoding_format, dimensions }: z.infer<typeof EmbeddingBody>,
  origin: CallOrigin,
): Promise<object> {
  let embeddings: number[][] = [];
  let tokens = 0;
  for await (const event of models.call(model, { kind: 'embedding', values: [input].flat() }, origin)) {
    if (event.type === 'embeddings') embeddings = event.embeddings;
    if (event.type === 'finish') tokens = event.usage.inputTokens.total ?? 0;
  }
  const size = embeddings[0]?.length;
  if (dimensions && dimensions !== size)
    throw new ProxyError(
      400,
      null,
      `${model} gives ${size} dimensions, and Berth cannot ask it for others.`,
      'dimensions',
    );
  const data = embeddings.map((vector, index) => ({
    object: 'embedding',
    index,
    embedding: encoding_format === 'base64' ? Buffer.from(Float32Array.from(vector).buffer).toString('base64') : vector,
  }));
  return { object: 'list', data, model, usage: { prompt_tokens: tokens, total_tokens: tokens } };
}

/** The answer's JSON, or nothing when it was streamed. */
async function answer(
  models: Models,
  request: IncomingMessage,
  response: ServerResponse,
  origin: CallOrigin,
): Promise<object | undefined> {
  const route = `${request.method} ${request.url?.split('?', 1)[0]}`;
  if (route === 'POST /v1/chat/completions') {
    const body = await readBody(request, ChatBody);
    const events = models.chat(body.model, chatRequestOf(body), origin);
    return body.stream ? void (await streamReply(body, events, response, origin.signal)) : wholeReply(body, events);
  }
  if (route === 'POST /v1/embeddings') return embed(models, await readBody(request, EmbeddingBody), origin);
  if (route === 'GET /v1/models') return { object: 'list', data: await listModels(models) };
  if (route.startsWith('GET /v1/models/')) {
    const found = (await listModels(models)).find(({ id }) =>
      [id, encodeURIComponent(id), id.replaceAll('/', '%2F')].includes(route.slice('GET /v1/models/'.length)),
    );
    if (found) return found;
    throw new ProxyError(404, 'model_not_found', 'No provider lists this model.');
  }
  throw new ProxyError(404, 'unknown_url', 'Berth serves /v1/models, /v1/chat/completions and /v1/embeddings.');
}

/** OpenAI's API over the user's own models. A client that hangs up, or whose key is revoked, ends its call upstream. */
export async function serveProxy(
  models: Models,
  keys: ProxyKeys,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const key = keys.find(bearerOf(request) ?? '');
  if (!key)
    return sendError(
      response,
      new ProxyError(401, 'invalid_api_key', 'A proxy key is needed. `berth proxy key-create` makes one.'),
    );
  const controller = new AbortController();
  const stopListening = keys.revoked.on(
    (keyId) => keyId === key.keyId && controller.abort(new ProxyError(401, 'invalid_api_key', 'This key was revoked.')),
  );
  response.once('close', () => response.writableEnded || controller.abort());
  try {
    const caller = { kind: 'proxy', id: key.keyId, name: key.name };
    const json = await answer(models, request, response, {
      caller,
      projectId: key.projectId ?? undefined,
      purpose: 'proxy',
      signal: controller.signal,
    });
    if (json)
      response
        .writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
        .end(JSON.stringify(json));
  } catch (error) {
    sendError(response, error);
  } finally {
    stopListening();
  }
}
