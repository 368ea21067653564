import type { JsonSchema } from '@protocol/catalogue.ts';

import { linesOf } from './lines.ts';

export type SchemaKind = 'boolean' | 'choice' | 'number' | 'text' | 'lines' | 'json';

/** A nullable schema as its other half. */
function withoutNull(schema: JsonSchema): JsonSchema {
  const [only, ...others] = schema.anyOf?.filter(({ type }) => type !== 'null') ?? [];
  return only && others.length === 0 ? only : schema;
}

export function choicesOf(schema: JsonSchema): unknown[] {
  return withoutNull(schema).enum ?? [];
}

export function kindOf(schema: JsonSchema): SchemaKind {
  const { type, items } = withoutNull(schema);
  if (choicesOf(schema).length > 0) return 'choice';
  if (type === 'boolean') return 'boolean';
  if (type === 'number' || type === 'integer') return 'number';
  if (type === 'string') return 'text';
  return type === 'array' && items?.type === 'string' ? 'lines' : 'json';
}

/** A value as its field shows it. */
export function toText(schema: JsonSchema, value: unknown): string {
  if (value === undefined || value === null) return '';
  const kind = kindOf(schema);
  if (kind === 'json') return JSON.stringify(value, null, 2);
  return kind === 'lines' && Array.isArray(value) ? value.join('\n') : String(value);
}

/** What a field's text stands for. Text that does not fit is passed on as it is, for the server to refuse by name. */
export function fromText(schema: JsonSchema, text: string): unknown {
  const kind = kindOf(schema);
  if (text === '' && withoutNull(schema) !== schema) return null;
  if (kind === 'text') return text;
  if (kind === 'choice') return choicesOf(schema).find((choice) => String(choice) === text);
  if (kind === 'lines') return linesOf(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
