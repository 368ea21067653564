import * as z from 'zod';
import packageJson from '../../../package.json' with { type: 'json' };
import { type Core, defineTool } from '../../core/index.ts';
import type { CatalogueEntry } from '../../protocol/catalogue.ts';
import { Nothing } from '../../protocol/schemas.ts';

export function createApp(core: Core) {
  const tools = {
    app_health: defineTool({
      description: 'Check that the server answers, and report its version.',
      capabilities: ['read'],
      input: Nothing,
      output: z.object({ version: z.string(), pid: z.int(), uptimeSeconds: z.int() }),
      run: () => ({ version: packageJson.version, pid: process.pid, uptimeSeconds: Math.round(process.uptime()) }),
    }),
    app_tools: defineTool({
      description: 'List every tool with its schemas.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ tools: z.array(z.custom<CatalogueEntry>()) }),
      run: () => ({ tools: core.registry.catalogue() }),
    }),
    app_stop: defineTool({
      description: 'Stop the server and everything that it started.',
      capabilities: ['owner'],
      input: Nothing,
      output: Nothing,
      run: () => {
        setImmediate(() => process.emit('SIGTERM', 'SIGTERM'));
        return {};
      },
    }),
  };
  return { tools, topics: {} };
}
