import type { Core } from '../../core/index.ts';
import { KeyStore } from './key-store.ts';
import { Models } from './models.ts';
import { Providers } from './providers.ts';
import { defineSettings } from './settings.ts';
import { modelTools } from './tools.ts';

export type { CallOrigin, ChatRequest, Middleware, ModelCall, ModelEvent } from './calls.ts';
export { ModelError } from './failures.ts';
export type { KeyStore, Models };

export async function createModel(core: Core, _services: object) {
  const keys = new KeyStore(core.paths.home);
  const providers = new Providers(core.db, keys);
  await providers.load();
  const models = new Models(core, providers, keys, defineSettings(core));
  return { service: models, tools: modelTools(models), topics: { modelProviders: providers.all } };
}
