import type { ProviderKind } from '@protocol/models/models.ts';

export const KINDS: Record<ProviderKind, { label: string; name: string; address: string; isHosted: boolean }> = {
  anthropic: { label: 'Anthropic', name: 'anthropic', address: 'https://api.anthropic.com/v1', isHosted: true },
  openai: { label: 'OpenAI', name: 'openai', address: 'https://api.openai.com/v1', isHosted: true },
  google: {
    label: 'Google',
    name: 'google',
    address: 'https://generativelanguage.googleapis.com/v1beta',
    isHosted: true,
  },
  ollama: { label: 'Ollama', name: 'ollama', address: 'http://127.0.0.1:11434', isHosted: false },
  'openai-compatible': {
    label: 'OpenAI-compatible server',
    name: 'local',
    address: 'http://localhost:8080/v1',
    isHosted: false,
  },
};
