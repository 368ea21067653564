import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { ModelName } from '../../protocol/models/models.ts';
import { Nothing } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import { type Ledger, Price, UsageRow } from './ledger.ts';

const Range = z.object({
  from: z.iso.date().optional().describe('The first day, as YYYY-MM-DD'),
  to: z.iso.date().optional().describe('The last day'),
});
const Reported = UsageRow.extend({ project: z.string(), cost: z.number().nullable() });
const PerMillion = z.number().min(0).max(1e6);
const COLUMNS = ['day', 'model', 'project', 'caller', 'calls', 'inputTokens', 'cachedTokens', 'outputTokens', 'cost'];

export const usageTools = (ledger: Ledger, projects: Projects) => {
  const report = async ({ from, to }: z.infer<typeof Range>): Promise<z.infer<typeof Reported>[]> =>
    (await ledger.between(from, to)).map((row) => ({
      ...row,
      project: projects.all.get(row.projectId)?.name ?? '',
      cost: ledger.costOf(row.model, row),
    }));
  return {
    usage_report: defineTool({
      description: 'List model usage by day, model, project and caller. The cost is null for a model with no price.',
      capabilities: ['owner', 'read'],
      input: Range,
      output: z.object({ rows: z.array(Reported) }),
      run: async (range) => ({ rows: await report(range) }),
    }),
    usage_export: defineTool({
      description: 'Give model usage as CSV. A name that a spreadsheet would run as a formula stays text.',
      capabilities: ['owner', 'read'],
      input: Range,
      output: z.object({ csv: z.string() }),
      run: async (range) => {
        const { stringify } = await import('csv-stringify/sync');
        // The BOM makes Excel read accents rightly.
        return {
          csv: stringify(await report(range), { header: true, columns: COLUMNS, escape_formulas: true, bom: true }),
        };
      },
    }),
    usage_price_list: defineTool({
      description: 'List the prices that you have entered, per million tokens.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ prices: z.array(Price) }),
      run: () => ({ prices: ledger.prices.values() }),
    }),
    usage_price_set: defineTool({
      description: "Set a model's price per million tokens, in your own currency. Past usage is priced anew.",
      capabilities: ['owner'],
      input: z.object({
        model: ModelName,
        input: PerMillion.describe('For input tokens'),
        output: PerMillion.describe('For output tokens'),
        cached: PerMillion.optional().describe('For input tokens read from the cache (default: as input)'),
      }),
      output: Nothing,
      run: async ({ cached = null, ...price }) => {
        await ledger.setPrice({ ...price, cached });
        return {};
      },
    }),
    usage_price_remove: defineTool({
      description: "Forget a model's price.",
      capabilities: ['owner'],
      input: z.object({ model: ModelName }),
      output: Nothing,
      run: async ({ model }) => {
        await ledger.removePrice(model);
        return {};
      },
    }),
  };
};
