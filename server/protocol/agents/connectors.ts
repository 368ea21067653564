import * as z from 'zod';
import { HTTP_METHODS } from './connector-methods.ts';

export const ConnectorName = z
  .string()
  .regex(/^[a-z][a-z\d-]{0,23}$/, 'A name is up to 24 small letters, digits and hyphens, and starts with a letter');

export const Connector = z.object({
  name: z.string(),
  projectId: z.string().nullable(),
  kind: z.enum(['stdio', 'http', 'sse']),
  summary: z.string(),
  /** `idle` starts on the first call. */
  state: z.enum(['off', 'idle', 'starting', 'connected', 'needsSignIn', 'failed']),
  error: z.string().nullable(),
  /** By their names in the registry. */
  tools: z.array(z.object({ name: z.string(), description: z.string() })),
});
export type Connector = z.infer<typeof Connector>;

export const CustomTool = z.object({
  name: z
    .string()
    .regex(/^[a-z][a-z\d_]{0,49}$/, 'A name is up to 50 small letters, digits and _, and starts with a letter')
    .describe('It is called as custom_<name>'),
  description: z.string().trim().min(1).max(1000).describe('What it does, for an agent'),
  parameters: z
    .array(
      z.object({
        name: z.string().regex(/^[a-z][a-z\d_]{0,49}$/, 'An argument is named with small letters, digits and _'),
        description: z.string().max(500).default(''),
        isRequired: z.boolean().default(true),
      }),
    )
    .max(20)
    .default([])
    .describe('Its arguments, each a text'),
  command: z.string().trim().min(1).max(10_000).optional().describe('A bash command. It reads "$ARG_<name>"'),
  url: z.string().max(2000).optional().describe('In place of command: an address, with {name} for an argument'),
  method: z.enum(HTTP_METHODS).default('GET').describe('The HTTP method'),
});
export type CustomTool = z.infer<typeof CustomTool>;
