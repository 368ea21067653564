import type { Core } from '../../core/index.ts';
import type { Models } from '../model/index.ts';
import type { Projects } from '../project/index.ts';
import { Ledger } from './ledger.ts';
import { meter } from './meter.ts';
import { usageTools } from './tools.ts';

export { estimateInputTokens, modelOf } from './meter.ts';
export type { Ledger };

export async function createUsage(core: Core, { models, projects }: { models: Models; projects: Projects }) {
  const ledger = new Ledger(core.db);
  await ledger.load();
  models.use(meter(ledger, core.log));
  return {
    service: ledger,
    tools: usageTools(ledger, projects),
    topics: { modelPrices: ledger.prices, usageChanges: ledger.changes },
  };
}
