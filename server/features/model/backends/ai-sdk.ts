import type { OpenAIProvider } from '@ai-sdk/openai';
import type { LanguageModelV3, LanguageModelV3Prompt, ProviderV3 } from '@ai-sdk/provider';
import { LRUCache } from 'lru-cache';
import type { Provider, ProviderKind } from '../../../protocol/models/models.ts';
import type { ChatRequest } from '../calls.ts';
import type { Access, Backend } from './backend.ts';
import { fetchFor } from './fetch.ts';
import { factsOf, listModels } from './listing.ts';

/**
 * A model builds its schemas when it is made, which takes as long as the rest of a call. It holds a key, so it lives no
 * longer than its provider's record, which each change replaces.
 */
const languageModels = new WeakMap<Provider, LRUCache<string, LanguageModelV3>>();

async function sdkFor({ provider, key, silenceMs }: Access): Promise<ProviderV3> {
  // Left undefined, the key and the address would be taken from the environment.
  const options = { baseURL: provider.baseUrl, apiKey: key ?? '', fetch: fetchFor({ provider, silenceMs }) };
  switch (provider.kind) {
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(options);
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(options);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options);
    default: {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({
        ...options,
        name: 'openaiCompatible',
        includeUsage: true,
        supportsStructuredOutputs: true,
      });
    }
  }
}

/** OpenAI's Responses API has none of these, and its SDK drops them. */
function needsChatCompletions({ stopSequences, seed, presencePenalty, frequencyPenalty }: ChatRequest): boolean {
  return Boolean(stopSequences?.length || presencePenalty || frequencyPenalty) || seed !== undefined;
}

async function newModel(access: Access, modelId: string, isChatApi: boolean): Promise<LanguageModelV3> {
  const sdk = await sdkFor(access);
  return isChatApi ? (sdk as OpenAIProvider).chat(modelId) : sdk.languageModel(modelId);
}

async function languageModelOf(access: Access, modelId: string, request: ChatRequest): Promise<LanguageModelV3> {
  const known = languageModels.get(access.provider) ?? new LRUCache({ max: 20 });
  const isChatApi = access.provider.kind === 'openai' && needsChatCompletions(request);
  const id = JSON.stringify([access.key, access.silenceMs, modelId, isChatApi]);
  const model = known.get(id) ?? (await newModel(access, modelId, isChatApi));
  languageModels.set(access.provider, known.set(id, model));
  return model;
}

/** Anthropic caches only up to marked messages; the others cache any repeated prefix. */
function markForCaching(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  return prompt.map((message, index) =>
    index === 0 || index === prompt.length - 1 ? { ...message, providerOptions } : message,
  );
}

function tune(kind: ProviderKind, request: ChatRequest): ChatRequest {
  if (kind === 'anthropic' && request.tools) return { ...request, prompt: markForCaching(request.prompt) };
  if (kind !== 'openai') return request;
  // OpenAI keeps responses unless told not to, and may hold tools to a strict subset of JSON Schema.
  const tools = request.tools?.map((tool) => (tool.type === 'function' ? { strict: false, ...tool } : tool));
  return {
    ...request,
    ...(tools && { tools }),
    providerOptions: { openai: { store: false }, ...request.providerOptions },
  };
}

export function sdkBackend(access: Access): Backend {
  const { provider, signal: abortSignal } = access;
  return {
    list: () => listModels(access),
    facts: (modelId) => factsOf(access, modelId),
    async *chat(modelId, request) {
      const model = await languageModelOf(access, modelId, request);
      yield* (await model.doStream({ ...tune(provider.kind, request), abortSignal })).stream;
    },
    async embed(modelId, values) {
      const model = (await sdkFor(access)).embeddingModel(modelId);
      const batch = (await model.maxEmbeddingsPerCall) ?? values.length;
      const embeddings: number[][] = [];
      let tokens = 0;
      for (let start = 0; start < values.length; start += batch) {
        const result = await model.doEmbed({ values: values.slice(start, start + batch), abortSignal });
        embeddings.push(...result.embeddings);
        tokens += result.usage?.tokens ?? 0;
      }
      return { embeddings, tokens: tokens || undefined };
    },
  };
}
