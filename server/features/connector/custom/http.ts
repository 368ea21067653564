import type { CustomTool } from '../../../protocol/agents/connectors.ts';
import { ToolError } from '../../../protocol/result.ts';
import { WebAddress } from '../schemas.ts';

export type Values = Record<string, string | undefined>;

const PLACEHOLDER = /\{(\w+)\}/g;

export function checkAddress({ url = '', parameters }: CustomTool): void {
  if (WebAddress.safeParse(url).error || /^[^/]*\/\/[^/]*\{/.test(url) || !URL.canParse(url))
    throw new ToolError('VALIDATION_ERROR', 'Give an http or https address, with no argument or password in its host.');
  for (const [, name] of url.matchAll(PLACEHOLDER)) {
    if (!parameters.some((each) => each.name === name && each.isRequired))
      throw new ToolError('VALIDATION_ERROR', `The address holds {${name}}, which is not a required argument.`);
  }
}

/** Each argument fills its place in the address, encoded. The rest go in the query, or in a JSON body. */
export function requestOf(
  { url = '', method }: Pick<CustomTool, 'url' | 'method'>,
  values: Values,
): { url: URL; body?: string } {
  const rest = { ...values };
  const filled = url.replace(PLACEHOLDER, (_, name: string, offset: number) => {
    const value = values[name] ?? '';
    // Encoded or not, these would name another path.
    if (/^\.{0,2}$/.test(value) && !url.slice(0, offset).includes('?'))
      throw new ToolError('VALIDATION_ERROR', `${name} is part of a path, so it cannot be empty, "." or "..".`);
    delete rest[name];
    return encodeURIComponent(value);
  });
  const address = new URL(filled);
  if (method !== 'GET' && method !== 'DELETE') return { url: address, body: JSON.stringify(rest) };
  for (const [name, value] of Object.entries(rest)) if (value !== undefined) address.searchParams.append(name, value);
  return { url: address };
}
