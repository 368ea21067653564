import { readFileSync } from 'node:fs';
import type { CatalogueEntry, JsonSchema } from '../../server/protocol/catalogue.ts';

function typeOf({ type, enum: values, anyOf, items, properties }: JsonSchema): string {
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (anyOf) return [...new Set(anyOf.map(typeOf))].join(' | ');
  if (type === 'array')
    return items && (items.enum || items.anyOf) ? `(${typeOf(items)})[]` : `${typeOf(items ?? {})}[]`;
  if (properties) return `{${Object.keys(properties).join(', ')}}`;
  return [type ?? 'any'].flat().join(' | ');
}

function cell(text: string): string {
  return text.replaceAll('|', '\\|').replaceAll('\n', ' ');
}

function describe({
  name,
  description,
  capabilities,
  readOnly,
  timeoutMs,
  inputSchema,
  outputSchema,
}: CatalogueEntry): string {
  const rows = Object.entries(inputSchema.properties ?? {}).map(([key, schema]) => {
    const fallback = schema.default === undefined ? '' : ` (default \`${JSON.stringify(schema.default)}\`)`;
    const cells = [
      `\`${key}${inputSchema.required?.includes(key) ? '' : '?'}\``,
      `\`${typeOf(schema)}\``,
      (schema.description ?? '') + fallback,
    ];
    return `| ${cells.map(cell).join(' | ')} |`;
  });
  const limit = timeoutMs === null ? 'runs until cancelled' : `${timeoutMs / 1000} s`;
  const returns = typeOf(outputSchema);
  return [
    `### ${name}`,
    description,
    `${readOnly ? 'Query' : 'Mutation'} · ${capabilities.join(', ')} · ${limit}${returns === '{}' ? '' : ` · returns \`${returns}\``}`,
    ...(rows.length > 0 ? [['| Argument | Type | |', '|---|---|---|', ...rows].join('\n')] : []),
  ].join('\n\n');
}

export function toolReference(): string {
  const tools: CatalogueEntry[] = JSON.parse(readFileSync('dist/catalogue.json', 'utf8'));
  const areaOf = ({ name }: CatalogueEntry): string => name.split('_')[0] ?? name;
  const areas = [...new Set(tools.map(areaOf))].sort();
  return `${[
    '# Tool reference',
    'Made from the tool definitions by `npm run docs`. Each entry gives the tRPC procedure type, the capabilities, the time limit and the fields of the result. `owner` tools are never offered to agents. `berth tools --json` prints the full schemas.',
    areas.map((area) => `[${area}](#${area})`).join(' · '),
    ...areas.flatMap((area) => [`## ${area}`, ...tools.filter((tool) => areaOf(tool) === area).map(describe)]),
  ].join('\n\n')}\n`;
}
