import { call, readCollection } from '@/_client/index.ts';
import { type PickItem, quickPick, toast } from '@/_ui/index.ts';

async function modelItems(): Promise<PickItem<string>[]> {
  const { models, failures } = await call('model_list', {});
  for (const { provider, message } of failures)
    toast(`Could not list the models of ${provider}`, { tone: 'warning', description: message });
  return models.map((model) => {
    const [group, ...name] = model.split('/');
    return { value: model, label: name.join('/'), group };
  });
}

/** Asks for a model, or for one of `others`. */
export function askForModel<Other = never>(others: PickItem<Other>[] = []): Promise<string | Other | undefined> {
  return quickPick<string | Other>({
    placeholder: 'Choose a model, or type provider/model',
    items: modelItems().then((models) => [...models, ...others]),
    fromQuery: (query) => (/^[^/]+\/\S+$/.test(query) ? { value: query, label: `Use ${query}` } : undefined),
    emptyText: 'No model is listed. Type its name as provider/model.',
  });
}

/** The same, for a conversation: the first model ever chosen becomes the default. */
export async function pickModel<Other = never>(others: PickItem<Other>[] = []): Promise<string | Other | undefined> {
  const picked = await askForModel(others);
  if (typeof picked === 'string' && !readCollection('settings')?.get('models.default')?.value) {
    await call('settings_set', { key: 'models.default', value: picked });
  }
  return picked;
}
