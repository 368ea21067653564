import type { Access, Backend } from './backend.ts';

/** The clients are large, so each loads on its first use. */
export async function backendFor(access: Access): Promise<Backend> {
  if (access.provider.kind === 'ollama') return (await import('./ollama.ts')).ollamaBackend(access);
  return (await import('./ai-sdk.ts')).sdkBackend(access);
}
