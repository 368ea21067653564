import { explainSystemError } from './system-errors.ts';

export const ERROR_CODES = [
  'UNKNOWN_TOOL',
  'VALIDATION_ERROR',
  'PERMISSION_DENIED',
  'NOT_FOUND',
  'CONFLICT',
  'LIMIT_EXCEEDED',
  'TIMEOUT',
  'CANCELLED',
  'SHUTTING_DOWN',
  'PROTOCOL_ERROR',
  'TOOL_FAILED',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ToolFailure {
  code: ErrorCode;
  message: string;
}

export type ToolResult<Content = unknown> = { ok: true; content: Content } | { ok: false; error: ToolFailure };

/** What a running tool reports. `output` is text to append; `waitingFor` names a permission request. */
export interface ToolProgress {
  message?: string;
  done?: number;
  total?: number;
  output?: string;
  waitingFor?: string;
}

/** A failure that a caller can act on. The message names the cause and the remedy. */
export class ToolError extends Error {
  override readonly name = 'ToolError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): ToolFailure {
  const message = messageOf(error);
  if (error instanceof ToolError) return { code: error.code, message };
  return { code: 'TOOL_FAILED', message: explainSystemError(message) ?? message };
}

export function contentOf<Content>(result: ToolResult<Content>): Content {
  if (result.ok) return result.content;
  throw new ToolError(result.error.code, result.error.message);
}
