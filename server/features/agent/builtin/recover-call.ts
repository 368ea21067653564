import * as z from 'zod';

const Arguments = z.record(z.string(), z.unknown());
const WrittenCall = z.strictObject({
  type: z.literal('function').optional(),
  name: z.string(),
  arguments: z.union([Arguments, z.string()]).optional(),
  parameters: Arguments.optional(),
});

/** A call's arguments, which must be a JSON object. Some models send nothing for none. */
export function parseInput(json: string): Record<string, unknown> | undefined {
  try {
    return Arguments.parse(JSON.parse(json.trim() || '{}'));
  } catch {
    return undefined;
  }
}

function unwrap(text: string, opening: string, closing: string): string {
  return text.startsWith(opening) && text.endsWith(closing) ? text.slice(opening.length, -closing.length).trim() : text;
}

/**
 * The tool call that a small model wrote as JSON text. It must be the whole reply and name an offered tool:
 * JSON within prose is as likely to be an example, or a quotation from a page.
 */
export function recoverCall(reply: string, offered: readonly string[]): { name: string; json: string } | undefined {
  const bare = unwrap(unwrap(unwrap(reply.trim(), '<tool_call>', '</tool_call>'), '```json', '```'), '```', '```');
  const { data: call } = WrittenCall.safeParse(parseInput(bare));
  if (!call || !offered.includes(call.name)) return undefined;
  const input = call.arguments ?? call.parameters ?? {};
  return { name: call.name, json: typeof input === 'string' ? input : JSON.stringify(input) };
}
