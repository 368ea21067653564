import OpenAI from 'openai';
import { defer, startBerth, type TestBerth } from '../../../testing/index.ts';
import { ScriptedModel } from '../../model/testing/scripted-model.ts';

export const MODEL = 'test/scripted';

export async function clientFor(berth: TestBerth, name = 'My app', projectId?: string): Promise<OpenAI> {
  const { key, baseUrl } = await berth.call('proxy_key_create', { name, projectId });
  return new OpenAI({ apiKey: key, baseURL: baseUrl, organization: null, project: null });
}

/** A server with a scripted provider, and the official client on its proxy. */
export async function startProxy(): Promise<{ berth: TestBerth; model: ScriptedModel; client: OpenAI }> {
  const [berth, model] = await Promise.all([startBerth(), ScriptedModel.start()]);
  defer(() => model.close());
  await berth.call('model_provider_add', {
    name: 'test',
    kind: 'openai-compatible',
    baseUrl: model.baseUrl,
    apiKey: 'provider-key',
  });
  return { berth, model, client: await clientFor(berth) };
}

export async function say(client: OpenAI, content: string, model = MODEL): Promise<string | null> {
  return (await client.chat.completions.create({ model, messages: [{ role: 'user', content }] })).choices[0].message
    .content;
}
