import type { ToolContext } from '../../core/index.ts';
import type { Provider } from '../../protocol/models/models.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Models } from './models.ts';
import { DEFAULT_URLS, isLoopback } from './providers.ts';

/** `OLLAMA_HOST` as Ollama reads it: the scheme and port are optional. Set but empty, nothing is looked for. */
export function ollamaAddress(variable: string | undefined): string | undefined {
  if (variable === undefined) return DEFAULT_URLS.ollama;
  const hasScheme = variable.includes('://');
  const url = URL.parse(hasScheme ? variable : `http://${variable.replace(/^:/, '127.0.0.1:')}`);
  if (!url) return undefined;
  if (!hasScheme && !/:\d+\/?$/.test(variable)) url.port = '11434';
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = '127.0.0.1';
  return url.origin;
}

/** An Ollama that runs on this machine, with its models. */
export async function findOllama(models: Models): Promise<{ baseUrl: string; models: string[] } | null> {
  const baseUrl = ollamaAddress(process.env.OLLAMA_HOST);
  if (!baseUrl || !isLoopback(baseUrl)) return null;
  const candidate: Provider = {
    providerId: '',
    name: 'ollama',
    kind: 'ollama',
    baseUrl,
    hasKey: false,
    isLocal: true,
    contextTokens: null,
  };
  return models.list(candidate).then(
    (names) => ({ baseUrl, models: names }),
    () => null,
  );
}

export async function pullModel(models: Models, name: string, { signal, progress }: ToolContext): Promise<void> {
  const { provider, modelId } = models.providers.resolve(name);
  if (provider.kind !== 'ollama')
    throw new ToolError('VALIDATION_ERROR', `Only Ollama pulls models, and ${provider.name} is not one.`);
  const { ollamaClient } = await import('./backends/ollama.ts');
  await models.reach(provider, signal, async (access) => {
    let last = '';
    for await (const { status, completed = 0, total } of await ollamaClient(access).pull({
      model: modelId,
      stream: true,
    })) {
      const message = total ? `${status} ${Math.floor((completed / total) * 100)}%` : status;
      if (message !== last) progress({ message, ...(total && { done: completed, total }) });
      last = message;
    }
  });
  models.providers.changed.emit();
}
