import { type Core, lazy } from '../../core/index.ts';
import type { Services } from './bridge/host.ts';
import { Plugins } from './plugins.ts';
import { pluginTools } from './tools.ts';

export async function createPlugin(core: Core, services: Services) {
  const plugins = new Plugins(core);
  await plugins.load();
  const host = lazy(async () => new (await import('./bridge/host.ts')).Host(core, plugins, services));
  return { tools: pluginTools(core, plugins, services.spaces, host), topics: { plugins: plugins.all } };
}
