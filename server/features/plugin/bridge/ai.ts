import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import type { ChatRequest, Models } from '../../model/index.ts';
import type { Session } from './session.ts';

export const aiMethods = ({ space }: Session, models: Models) => ({
  plugin_ai_stream: defineTool({
    description: "Stream the default model's answer.",
    capabilities: ['read'],
    timeoutMs: null,
    input: z.object({
      prompt: z.string().min(1),
      system: z.string().optional(),
      maxOutputTokens: z.int().positive().optional(),
    }),
    output: z.void(),
    unlogged: ['prompt', 'system'],
    run: async ({ prompt: text, system, maxOutputTokens }, { caller, signal, progress }) => {
      const prompt: ChatRequest['prompt'] = [{ role: 'user', content: [{ type: 'text', text }] }];
      if (system) prompt.unshift({ role: 'system', content: system });
      const origin = { caller, projectId: space.projectId ?? undefined, purpose: 'plugin', signal };
      for await (const event of models.chat(models.defaultModel(), { prompt, maxOutputTokens }, origin)) {
        if (event.type === 'text-delta') progress({ output: event.delta });
      }
    },
  }),
});
