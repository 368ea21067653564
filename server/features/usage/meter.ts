import type { Logger } from '../../core/index.ts';
import type { Middleware, ModelCall, ModelEvent } from '../model/index.ts';
import type { Ledger } from './ledger.ts';

const CHARACTERS_PER_TOKEN = 4;
/** What providers charge for a screen-sized picture, roughly. */
const IMAGE_CHARACTERS = 1500 * CHARACTERS_PER_TOKEN;

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  if ('mediaType' in value && 'data' in value) return IMAGE_CHARACTERS;
  return Object.values(value).reduce<number>((sum, each) => sum + sizeOf(each), 0);
}

export function estimateInputTokens(call: ModelCall): number {
  return Math.ceil(sizeOf(call.kind === 'chat' ? call.request : call.values) / CHARACTERS_PER_TOKEN);
}

export function modelOf({ provider, modelId }: ModelCall): string {
  return `${provider.name}/${modelId}`;
}

function callerOf({ caller: { kind, name } }: ModelCall): string {
  if (kind === 'proxy' || kind === 'plugin') return `${name} (${kind})`;
  return kind === 'agent' ? 'Agents' : 'You';
}

/** Counts each call that a provider began to answer. One that is cut off, or reports nothing, is estimated. */
export function meter(ledger: Ledger, log: Logger): Middleware {
  return async function* (call, next) {
    let usage: Extract<ModelEvent, { type: 'finish' }>['usage'] | undefined;
    let wasAnswered = false;
    let characters = 0;
    try {
      for await (const event of next(call)) {
        wasAnswered ||= event.type !== 'retry';
        if ('delta' in event) characters += event.delta.length;
        if (event.type === 'finish') usage = event.usage;
        yield event;
      }
    } finally {
      if (wasAnswered) {
        await ledger
          .add({
            model: modelOf(call),
            projectId: call.projectId ?? '',
            caller: callerOf(call),
            inputTokens: usage?.inputTokens.total ?? estimateInputTokens(call),
            cachedTokens: usage?.inputTokens.cacheRead ?? 0,
            outputTokens: usage?.outputTokens.total ?? Math.ceil(characters / CHARACTERS_PER_TOKEN),
          })
          .catch((error: unknown) => log.error({ err: error }, 'model usage was not stored'));
      }
    }
  };
}
