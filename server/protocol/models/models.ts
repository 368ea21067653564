import * as z from 'zod';

export const ProviderKind = z.enum(['ollama', 'openai-compatible', 'openai', 'anthropic', 'google']);
export type ProviderKind = z.infer<typeof ProviderKind>;

/** A server that runs models. Its key is never part of it. */
export const Provider = z.object({
  providerId: z.string(),
  name: z.string(),
  kind: ProviderKind,
  baseUrl: z.string(),
  hasKey: z.boolean(),
  /** Whether it is reached over loopback. */
  isLocal: z.boolean(),
  /** The context size that the user set for its models. */
  contextTokens: z.number().nullable(),
});
export type Provider = z.infer<typeof Provider>;

export const ModelName = z
  .string()
  .max(400)
  .regex(/^[^/]+\/.+$/, 'Write it as <provider name>/<model>')
  .describe('<provider name>/<model>');
