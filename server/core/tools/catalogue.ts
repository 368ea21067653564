import * as z from 'zod';
import type { CatalogueEntry, JsonSchema } from '../../protocol/catalogue.ts';
import { isReadOnly, type Tool } from './tool.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

export function timeLimitOf(tool: Tool): number | null {
  return tool.timeoutMs === undefined ? DEFAULT_TIMEOUT_MS : tool.timeoutMs;
}

const converted = new WeakMap<z.ZodType, Record<string, JsonSchema>>();

/**
 * `forModel` leaves out the bounds that only guard against abuse, and would cost every prompt their tokens. Callers
 * share the result, and must not change it.
 */
export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output', { forModel = false } = {}): JsonSchema {
  const forms = converted.get(schema) ?? {};
  const form = `${io} ${forModel}`;
  converted.set(schema, forms);
  forms[form] ??= convert(schema, io, forModel);
  return forms[form];
}

function convert(schema: z.ZodType, io: 'input' | 'output', forModel: boolean): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override: ({ jsonSchema }) => {
      if (forModel) for (const bound of ['minLength', 'maxLength', 'maxItems'] as const) delete jsonSchema[bound];
      // Zod spells out the safe range of every integer, which tells a reader nothing.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return rest as JsonSchema;
}

export function catalogueEntryOf(name: string, tool: Tool): CatalogueEntry {
  return {
    name,
    description: tool.description,
    capabilities: tool.capabilities,
    readOnly: isReadOnly(tool),
    timeoutMs: timeLimitOf(tool),
    inputSchema: jsonSchemaOf(tool.input, 'input'),
    outputSchema: jsonSchemaOf(tool.output, 'output'),
  };
}
