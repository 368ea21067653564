import * as z from 'zod';
import type { CatalogueEntry } from './catalogue.ts';
import type { ToolFailure, ToolProgress, ToolResult } from './result.ts';

const RequestId = z.union([z.string().max(200), z.number()]);
type RequestId = z.infer<typeof RequestId>;

export const SocketRequest = z.discriminatedUnion('type', [
  /** Lowers the connection's authority to that of the delegate whose token this is. */
  z.object({ type: z.literal('act_as'), token: z.string() }),
  /** After the `mcp_ready` that answers this, the connection speaks MCP's stdio protocol. */
  z.object({ type: z.literal('serve_mcp'), path: z.string(), toolsets: z.array(z.string()) }),
  z.object({ type: z.literal('list_tools') }),
  z.object({
    type: z.literal('tool_call'),
    requestId: RequestId,
    toolName: z.string().max(200),
    arguments: z.unknown().optional(),
    timeoutMs: z.int().positive().optional(),
  }),
  z.object({ type: z.literal('cancel_tool_call'), requestId: RequestId }),
]);
export type SocketRequest = z.infer<typeof SocketRequest>;

export type SocketReply =
  | { type: 'tools_list'; tools: CatalogueEntry[] }
  | { type: 'tool_event'; requestId: RequestId; event: ToolProgress }
  | { type: 'tool_result'; requestId: RequestId; result: ToolResult }
  | { type: 'mcp_ready' }
  | { type: 'error'; error: ToolFailure };
