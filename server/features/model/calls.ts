import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import type { Provider } from '../../protocol/models/models.ts';

/** A conversation, its tools and sampling options, in the AI SDK's provider-neutral form. */
export type ChatRequest = Omit<LanguageModelV3CallOptions, 'abortSignal' | 'headers'>;

/** Who calls, for which project, and why. */
export interface CallOrigin {
  caller: { kind: string; id: string; name: string };
  projectId?: string | undefined;
  /** As in `agent`, `compaction` or `completion`. */
  purpose: string;
  signal: AbortSignal;
}

export type ModelTask = { kind: 'chat'; request: ChatRequest } | { kind: 'embedding'; values: string[] };

export type ModelCall = CallOrigin & ModelTask & { provider: Provider; modelId: string };

/** What a call yields. Every call that succeeds ends with `finish`, which carries its usage; a failure is thrown. */
export type ModelEvent =
  | Exclude<LanguageModelV3StreamPart, { type: 'error' }>
  | { type: 'embeddings'; embeddings: number[][] }
  | { type: 'retry'; waitMs: number; reason: string };

export type CallHandler = (call: ModelCall) => AsyncIterable<ModelEvent>;

/** Wraps every model call. It may change the call, refuse it by throwing, and watch or change what comes back. */
export type Middleware = (call: ModelCall, next: CallHandler) => AsyncIterable<ModelEvent>;

/** What a provider says about a model. A missing field is unknown. */
export interface ModelFacts {
  contextTokens?: number | undefined;
  seesImages?: boolean | undefined;
}
