import * as z from 'zod';
import packageJson from '../../../package.json' with { type: 'json' };
import { type Core, defineTool } from '../../core/index.ts';
import type { CatalogueEntry } from '../../protocol/catalogue.ts';
import { Id, Nothing } from '../../protocol/schemas.ts';
import type { Browser } from '../browser/index.ts';
import { photographWorkbench } from './screenshot.ts';

export function createApp(core: Core, { browser }: { browser: Browser }) {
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
    app_doctor: defineTool({
      description: 'Check Node, Chromium, git and the data folder, and name the remedy for each fault.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ findings: z.array(z.object({ check: z.string(), ok: z.boolean(), detail: z.string() })) }),
      run: async () => ({ findings: await (await import('./doctor.entry.ts')).examine(core.paths.home) }),
    }),
    app_screenshot: defineTool({
      description: 'Take a picture of the workbench, as a new window would show it.',
      capabilities: ['owner', 'control-browser'],
      input: z.object({
        spaceId: Id.optional().describe('The space (default: the one last looked at)'),
        width: z.int().min(320).max(3840).default(1280).describe('In pixels'),
        height: z.int().min(240).max(2160).default(800).describe('In pixels'),
      }),
      output: z.object({ data: z.string(), mimeType: z.string() }),
      run: async (framing, context) => ({
        data: await photographWorkbench(core, browser, framing, context),
        mimeType: 'image/png',
      }),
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
