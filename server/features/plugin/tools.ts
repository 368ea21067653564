import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import { Capabilities, Namespaces, Plugin, PluginId } from '../../protocol/access/plugin.ts';
import { PLUGIN_PANE } from '../../protocol/access/plugin-access.ts';
import { Id, Nothing, ProjectId } from '../../protocol/schemas.ts';
import type { Spaces } from '../spaces/index.ts';
import type { Host } from './bridge/host.ts';
import type { Plugins } from './plugins.ts';

const ON_A_PLUGIN = { capabilities: ['owner'], input: z.object({ pluginId: PluginId }) } as const;

export const pluginTools = (core: Core, plugins: Plugins, spaces: Spaces, host: () => Promise<Host>) => ({
  plugin_install: defineTool({
    description: 'Install or update a plugin. It stays disabled until its requests are approved.',
    capabilities: ['owner'],
    timeoutMs: 120_000,
    input: z.object({
      source: z.string().trim().min(1).max(4096).describe("A folder, a .tgz or a dev server's address"),
    }),
    output: Plugin,
    run: ({ source }, { signal }) => plugins.install(source, signal),
  }),
  plugin_list: defineTool({
    description: 'List the installed plugins, with what each asks for and what is approved.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ plugins: z.array(Plugin) }),
    run: () => ({ plugins: plugins.all.values() }),
  }),
  plugin_bundled: defineTool({
    description: 'List the plugins that come with Berth.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({
      plugins: z.array(
        z.object({ pluginId: z.string(), name: z.string(), description: z.string(), source: z.string() }),
      ),
    }),
    run: async () => {
      const bundled = await (await import('./files/sources.ts')).listBundled(core);
      return {
        plugins: bundled.map(({ id, name, description = '', source }) => ({ pluginId: id, name, description, source })),
      };
    },
  }),
  plugin_approve: defineTool({
    description: "Approve some of a plugin's requests, in place of those approved before. A new plugin is enabled.",
    capabilities: ['owner'],
    input: z
      .object({
        pluginId: PluginId,
        namespaces: Namespaces.default([]).describe('Of tools, storage, cdp and ai'),
        capabilities: Capabilities.default([]).describe('As in read or network'),
        all: z.boolean().optional().describe('Approve all that it asks for'),
      })
      .refine(
        ({ all, namespaces, capabilities }) => !all || namespaces.length + capabilities.length === 0,
        'Give all or a list, not both',
      ),
    output: Plugin,
    run: ({ pluginId, all, ...access }) => plugins.approve(pluginId, all ? 'all' : access),
  }),
  plugin_enable: defineTool({
    description: 'Enable a plugin, with what was approved for it.',
    ...ON_A_PLUGIN,
    output: Plugin,
    run: ({ pluginId }) => plugins.setEnabled(pluginId, true),
  }),
  plugin_disable: defineTool({
    description: 'Disable a plugin. Its open tabs stop at once.',
    ...ON_A_PLUGIN,
    output: Plugin,
    run: ({ pluginId }) => plugins.setEnabled(pluginId, false),
  }),
  plugin_uninstall: defineTool({
    description: 'Remove a plugin, with its tabs, its stored data and its grants.',
    ...ON_A_PLUGIN,
    output: Nothing,
    run: async ({ pluginId }) => {
      await plugins.uninstall(pluginId);
      await spaces.closePanes(PLUGIN_PANE, pluginId);
      return {};
    },
  }),
  plugin_open: defineTool({
    description: "Show a plugin's tab.",
    capabilities: ['owner'],
    input: z.object({ pluginId: PluginId, projectId: ProjectId.optional() }),
    output: Nothing,
    run: async ({ pluginId, projectId }) => {
      const title = plugins.running(pluginId).manifest.name;
      await spaces.showPane({ kind: PLUGIN_PANE, key: pluginId, title, projectId, focus: true });
      return {};
    },
  }),
  plugin_attach: defineTool({
    description: "Open the channel of a plugin's tab. Its page is served at `path` for as long as the stream is open.",
    capabilities: ['owner'],
    input: z.object({ pluginId: PluginId, spaceId: Id.describe('The space of the tab') }),
    output: z.object({ ticket: z.string(), path: z.string() }),
    run: async ({ pluginId, spaceId }, { caller }) => (await host()).attach(pluginId, spaces.get(spaceId), caller),
  }),
});
