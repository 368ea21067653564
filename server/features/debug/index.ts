import * as z from 'zod';
import { Collection, type Core, defineTool } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import { Name, Nothing } from '../../protocol/schemas.ts';
import { makeBugReport } from './bug-report.ts';
import { LOG_LEVELS, type LogRecord, readLogs } from './logs.ts';
import { measureStorage, PRUNABLE, prune, type StorageUse } from './storage.ts';

const MAX_STATE_ITEMS = 500;

export async function createDebug(core: Core, _services: object) {
  const collections = new Map<string, Collection<unknown>>();
  const counts = (): Record<string, number> =>
    Object.fromEntries([...collections].map(([name, collection]) => [name, collection.values().length]));
  const service = {
    /** Names the pushed state that `app_state` can show. */
    inspect(topics: Record<string, object>): void {
      for (const [name, topic] of Object.entries(topics)) if (topic instanceof Collection) collections.set(name, topic);
    },
  };

  const tools = {
    app_state: defineTool({
      description: 'Count the items of each collection that the server pushes to the page, and show those of one.',
      capabilities: ['owner', 'read'],
      input: z.object({
        name: Name.optional().describe(`The collection whose first ${MAX_STATE_ITEMS} items to show`),
      }),
      output: z.object({ counts: z.record(z.string(), z.int()), items: z.array(z.unknown()) }),
      run: ({ name }) => {
        const items = name ? collections.get(name)?.values() : [];
        if (!items)
          throw new ToolError('NOT_FOUND', `There is no collection "${name}". Leave the name out to list them.`);
        return { counts: counts(), items: items.slice(0, MAX_STATE_ITEMS) };
      },
    }),
    app_logs: defineTool({
      description: "Read the server's log, newest first.",
      capabilities: ['owner', 'read'],
      input: z.object({
        level: z.enum(LOG_LEVELS).default('debug').describe('The lowest level to show'),
        query: z.string().max(500).optional().describe('Only records that hold this text'),
        limit: z.int().min(1).max(5000).default(200).describe('How many records'),
      }),
      output: z.object({ records: z.array(z.custom<LogRecord>()) }),
      run: async (filter) => ({ records: await readLogs(core.paths.logFile, filter) }),
    }),
    app_storage: defineTool({
      description: 'Measure the data folder, part by part, and the database, table by table.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.custom<StorageUse>(),
      run: (_, { signal }) => measureStorage(core, signal),
    }),
    app_prune: defineTool({
      description:
        'Free disk space: compact the database, or delete the logs, older backups, browser downloads or trashed files.',
      capabilities: ['owner', 'destructive'],
      input: z.object({ part: z.enum(PRUNABLE).describe('What to prune') }),
      output: z.object({ freedBytes: z.int() }),
      timeoutMs: 300_000,
      run: async ({ part }, { signal }) => {
        const size = async (): Promise<number> =>
          (await measureStorage(core, signal)).parts.find(({ name }) => name === part)?.bytes ?? 0;
        const before = await size();
        await prune(core, part);
        return { freedBytes: Math.max(0, before - (await size())) };
      },
    }),
    app_bug_report: defineTool({
      description:
        'Gather versions, counts, recent calls and errors for a bug report: no secrets, file contents or prompts.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.record(z.string(), z.unknown()),
      run: (_, { signal }) => makeBugReport(core, counts(), signal),
    }),
  };
  return { service, tools, topics: {} };
}
