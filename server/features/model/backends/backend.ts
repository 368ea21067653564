import type { LanguageModelV3StreamPart, LanguageModelV3Usage } from '@ai-sdk/provider';
import type { Provider } from '../../../protocol/models/models.ts';
import type { ChatRequest, ModelFacts } from '../calls.ts';

/** How to reach one provider, for the length of one call. */
export interface Access {
  provider: Provider;
  key: string | undefined;
  signal: AbortSignal;
  /** How long a request may go without a byte. */
  silenceMs: number;
}

/** One kind of provider's wire protocol. */
export interface Backend {
  list(): Promise<string[]>;
  facts(modelId: string): Promise<ModelFacts>;
  /** `facts` is called only by a backend that must set the context size itself. */
  chat(
    modelId: string,
    request: ChatRequest,
    facts: () => Promise<ModelFacts>,
  ): AsyncIterable<LanguageModelV3StreamPart>;
  embed(modelId: string, values: string[]): Promise<{ embeddings: number[][]; tokens: number | undefined }>;
}

export function usageOf(input: number | undefined, output: number | undefined): LanguageModelV3Usage {
  return {
    inputTokens: { total: input, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
    outputTokens: { total: output, text: undefined, reasoning: undefined },
  };
}
