import { defer, type TestBerth } from '../../../testing/index.ts';
import { ScriptedModel } from './scripted-model.ts';

export type { Heard, Reply } from './scripted-model.ts';
export type { ScriptedModel };

/** A scripted model that is closed when the test file ends. */
export async function startModel(): Promise<ScriptedModel> {
  const model = await ScriptedModel.start();
  defer(() => model.close());
  return model;
}

/** The same, known to this server as `<name>/scripted`. */
export async function addModel(berth: TestBerth, name = 'test', contextTokens?: number): Promise<ScriptedModel> {
  const model = await startModel();
  await berth.call('model_provider_add', { name, kind: 'openai-compatible', baseUrl: model.baseUrl, contextTokens });
  return model;
}
