import { clientIdOf } from '../../protocol/caller.ts';
import type { Middleware } from '../model/index.ts';
import { estimateInputTokens, modelOf } from '../usage/index.ts';
import type { Store } from './store.ts';

/** Counts the finished calls of each attempt's agent and of its workers. */
export function meterAttempts(store: Store): Middleware {
  return async function* (call, next) {
    const record = store.records.get(clientIdOf(call.caller.id));
    for await (const event of next(call)) {
      if (record && event.type === 'finish') {
        const model = modelOf(call);
        const { inputTokens = 0, cachedTokens = 0, outputTokens = 0 } = record.used[model] ?? {};
        const used = {
          inputTokens: inputTokens + (event.usage.inputTokens.total ?? estimateInputTokens(call)),
          cachedTokens: cachedTokens + (event.usage.inputTokens.cacheRead ?? 0),
          outputTokens: outputTokens + (event.usage.outputTokens.total ?? 0),
        };
        await store.save(record, { used: { ...record.used, [model]: used } });
      }
      yield event;
    }
  };
}
