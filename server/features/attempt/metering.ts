import type { Core } from '../../core/index.ts';
import { clientIdOf } from '../../protocol/caller.ts';
import type { Middleware } from '../model/index.ts';
import { meter } from '../usage/index.ts';
import type { Store, Used } from './store.ts';

/** Counts the calls of each attempt's agent and of its workers, as the usage ledger does. */
export function meterAttempts({ log }: Core, store: Store): Middleware {
  return (call, next) => {
    const record = store.records.get(clientIdOf(call.caller.id));
    if (!record) return next(call);
    const add = ({ model, ...tokens }: Used & { model: string }): Promise<void> => {
      const sum = (field: keyof Used): number => tokens[field] + (record.used[model]?.[field] ?? 0);
      const used = {
        inputTokens: sum('inputTokens'),
        cachedTokens: sum('cachedTokens'),
        outputTokens: sum('outputTokens'),
      };
      return store.save(record, { used: { ...record.used, [model]: used } });
    };
    return meter({ add }, log)(call, next);
  };
}
