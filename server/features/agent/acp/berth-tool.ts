import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';

export const SERVER_NAME = 'berth';

const Meta = z.object({
  'gemini-cli': z
    .object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) })
    .optional()
    .catch(undefined),
  toolName: z.string().optional().catch(undefined),
  is_mcp_tool_call: z.boolean().optional().catch(undefined),
});
const CodexInput = z.object({ server: z.literal(SERVER_NAME), tool: z.string() });

function withoutPrefix(name: string | null | undefined, prefix: string): string | undefined {
  return name?.startsWith(prefix) ? name.slice(prefix.length) : undefined;
}

/**
 * The name of Berth's tool that a call is to, by fields that the agent's program sets. A model can put any words
 * into a title or an input, so those count only where a known program fills them itself.
 */
export function berthToolOf(call: ToolCallUpdate, preset: string | undefined): string | undefined {
  const meta = Meta.parse(call._meta ?? {});
  const gemini = meta['gemini-cli']?.mcp;
  if (gemini) return gemini.server_name === SERVER_NAME ? gemini.tool_name : undefined;
  if (preset === 'opencode') return call.kind === 'other' ? withoutPrefix(call.title, `${SERVER_NAME}_`) : undefined;
  if (preset === 'codex' && meta.is_mcp_tool_call) return CodexInput.safeParse(call.rawInput).data?.tool;
  return withoutPrefix(call.name ?? meta.toolName, `mcp__${SERVER_NAME}__`);
}

/** Whether a call looks like one of Berth's, which has a card of its own. It decides what is shown, never what is allowed. */
export function looksLikeBerths(call: ToolCallUpdate, preset: string | undefined): boolean {
  return berthToolOf(call, preset) !== undefined || call.toolCallId.startsWith(`mcp_${SERVER_NAME}_`);
}
