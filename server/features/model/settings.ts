import * as z from 'zod';
import type { Core, Setting } from '../../core/index.ts';
import { ModelSetting } from '../../protocol/agents/knowledge.ts';

export const ContextTokens = z.int().min(1024).max(100_000_000);

export interface ModelSettings {
  defaultModel: Setting<string>;
  ollamaContext: Setting<number>;
  hungSeconds: Setting<number>;
  silenceSeconds: Setting<number>;
}

export function defineSettings({ settings }: Core): ModelSettings {
  return {
    defaultModel: settings.define('models.default', {
      title: 'Default model',
      description: 'For new conversations and commit messages.',
      schema: ModelSetting,
      default: '',
    }),
    ollamaContext: settings.define('models.ollamaContext', {
      title: 'Ollama context size',
      description: 'Tokens that Ollama keeps in view, up to what the model allows. More takes more memory.',
      schema: ContextTokens,
      default: 16_384,
    }),
    hungSeconds: settings.define('models.hungSeconds', {
      title: 'Give up on a hung server',
      description: 'Seconds after which a call fails if its server sends nothing and does not list its models either.',
      schema: z.int().min(1).max(1800),
      default: 300,
    }),
    // A model on a CPU can read a long prompt for many minutes before its first byte.
    silenceSeconds: settings.define('models.silenceSeconds', {
      title: 'Give up on a silent model',
      description: 'Seconds after which a call fails if it gets nothing, even though its server lists its models.',
      schema: z.int().min(1).max(86_400),
      default: 1800,
    }),
  };
}
