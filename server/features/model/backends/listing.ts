import { APICallError } from '@ai-sdk/provider';
import * as z from 'zod';
import type { ModelFacts } from '../calls.ts';
import type { Access } from './backend.ts';
import { fetchFor } from './fetch.ts';

const Size = z.number().positive().optional().catch(undefined);

/** OpenAI's listing, with the context size as OpenRouter, vLLM, Groq and Anthropic each add it. */
const Listed = z.object({
  id: z.string(),
  owned_by: z.string().nullish(),
  context_length: Size,
  max_model_len: Size,
  context_window: Size,
  max_input_tokens: Size,
  architecture: z
    .object({ input_modalities: z.array(z.string()) })
    .optional()
    .catch(undefined),
});
const GoogleModel = z.object({ name: z.string(), inputTokenLimit: Size });
const Listing = z.object({ data: z.array(Listed) });
const GoogleListing = z.object({ models: z.array(GoogleModel).default([]) });
const LlamaProps = z.object({
  default_generation_settings: z.object({ n_ctx: Size }),
  modalities: z.object({ vision: z.boolean() }).optional(),
});

function headersOf({ provider, key }: Access): Record<string, string> {
  if (provider.kind === 'anthropic') return { 'x-api-key': key ?? '', 'anthropic-version': '2023-06-01' };
  if (provider.kind === 'google') return { 'x-goog-api-key': key ?? '' };
  return key ? { authorization: `Bearer ${key}` } : {};
}

async function get<Value>(access: Access, url: string, schema: z.ZodType<Value>): Promise<Value> {
  const response = await fetchFor(access)(url, { headers: headersOf(access) });
  const body: unknown = await response.json().catch(() => undefined);
  if (!response.ok) {
    throw new APICallError({ message: response.statusText, url, requestBodyValues: {}, statusCode: response.status });
  }
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new Error(`${url} did not answer with a list of models`);
  return parsed.data;
}

async function read(access: Access): Promise<z.infer<typeof Listed>[]> {
  const { kind, baseUrl } = access.provider;
  // Both page their lists, and allow 1,000 on a page.
  if (kind !== 'google')
    return (await get(access, `${baseUrl}/models${kind === 'anthropic' ? '?limit=1000' : ''}`, Listing)).data;
  const { models } = await get(access, `${baseUrl}/models?pageSize=1000`, GoogleListing);
  return models.map(({ name, inputTokenLimit }) => ({
    id: name.replace(/^models\//, ''),
    context_length: inputTokenLimit,
  }));
}

export async function listModels(access: Access): Promise<string[]> {
  return (await read(access)).map(({ id }) => id);
}

export async function factsOf(access: Access, modelId: string): Promise<ModelFacts> {
  const listed = await read(access);
  // llama.cpp lists the size that a model was trained for; the size that it was started with is in /props.
  if (listed[0]?.owned_by === 'llamacpp') {
    const root = access.provider.baseUrl.replace(/\/v1$/, '');
    const props = await get(access, `${root}/props?model=${encodeURIComponent(modelId)}`, LlamaProps);
    return { contextTokens: props.default_generation_settings.n_ctx, seesImages: props.modalities?.vision };
  }
  const model = listed.find(({ id }) => id === modelId);
  return {
    contextTokens: model?.context_length ?? model?.max_model_len ?? model?.context_window ?? model?.max_input_tokens,
    seesImages: model?.architecture?.input_modalities.includes('image'),
  };
}
