import { call, useCollection, useQuery } from '@/_client/index.ts';
import { formatCount, tryTo } from '@/_ui/index.ts';

interface OllamaOffer {
  description: string;
  accept(): Promise<unknown>;
}

/** The offer of an Ollama that runs on the server's machine and is not a provider yet. */
export function useOllamaOffer(): OllamaOffer | undefined {
  const isKnown = useCollection('modelProviders')?.some(({ kind, isLocal }) => kind === 'ollama' && isLocal) ?? true;
  const found = useQuery('model_find_ollama', isKnown ? null : {}).data?.ollama;
  if (!found || isKnown) return undefined;
  return {
    description: `Running on this machine, with ${formatCount(found.models.length, 'model')}.`,
    accept: () =>
      tryTo('add Ollama', call('model_provider_add', { name: 'ollama', kind: 'ollama', baseUrl: found.baseUrl })),
  };
}
