import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from '@trpc/server';
import type { Owner } from '../../protocol/caller.ts';
import { type ErrorCode, ToolError, type ToolResult } from '../../protocol/result.ts';

export interface Context {
  caller: Owner;
  timeoutMs?: number | undefined;
}

const TRPC_CODES: Record<ErrorCode, TRPC_ERROR_CODE_KEY> = {
  UNKNOWN_TOOL: 'NOT_FOUND',
  VALIDATION_ERROR: 'BAD_REQUEST',
  PERMISSION_DENIED: 'FORBIDDEN',
  NOT_FOUND: 'NOT_FOUND',
  CONFLICT: 'CONFLICT',
  LIMIT_EXCEEDED: 'PAYLOAD_TOO_LARGE',
  TIMEOUT: 'TIMEOUT',
  CANCELLED: 'CLIENT_CLOSED_REQUEST',
  SHUTTING_DOWN: 'SERVICE_UNAVAILABLE',
  PROTOCOL_ERROR: 'BAD_REQUEST',
  TOOL_FAILED: 'INTERNAL_SERVER_ERROR',
};

/** For failures that tRPC itself raises, before any tool runs. */
const OWN_CODES: Partial<Record<TRPC_ERROR_CODE_KEY, ErrorCode>> = {
  NOT_FOUND: 'UNKNOWN_TOOL',
  UNAUTHORIZED: 'PERMISSION_DENIED',
  PAYLOAD_TOO_LARGE: 'LIMIT_EXCEEDED',
};

export const t = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter: ({ shape, error }) => {
    const code = error.cause instanceof ToolError ? error.cause.code : (OWN_CODES[error.code] ?? 'PROTOCOL_ERROR');
    return { ...shape, data: { ...shape.data, code } };
  },
});

export function unwrap(result: ToolResult): unknown {
  if (result.ok) return result.content;
  const { code, message } = result.error;
  throw new TRPCError({ code: TRPC_CODES[code], message, cause: new ToolError(code, message) });
}
