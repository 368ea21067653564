import type { ServerResponse } from 'node:http';
import { type ErrorCode, failureOf, ToolError } from '../../protocol/result.ts';
import { ModelError } from '../model/index.ts';

/** A refusal with a status and code of its own. */
export class ProxyError extends ToolError {
  constructor(
    readonly status: number,
    readonly openAiCode: string | null,
    message: string,
    readonly param: string | null = null,
  ) {
    super('VALIDATION_ERROR', message);
  }
}

const BY_CODE: Partial<Record<ErrorCode, [number, string | null]>> = {
  VALIDATION_ERROR: [400, null],
  PERMISSION_DENIED: [403, 'policy_violation'],
  NOT_FOUND: [404, 'model_not_found'],
  LIMIT_EXCEEDED: [429, 'rate_limit_exceeded'],
};

function statusOf(error: unknown): [number, string | null] {
  if (error instanceof ProxyError) return [error.status, error.openAiCode];
  if (!(error instanceof ModelError)) return BY_CODE[failureOf(error).code] ?? [500, null];
  if (error.kind === 'context') return [400, 'context_length_exceeded'];
  const { status = 502 } = error.details;
  if (status === 404) return [404, 'model_not_found'];
  if (status === 429) return [429, 'rate_limit_exceeded'];
  // A provider that refuses Berth's key is no fault of the app's.
  return [status === 400 || status === 422 ? 400 : 502, null];
}

/** In OpenAI's shape: as the response, or as the last event of a stream that has begun. */
export function sendError(response: ServerResponse, error: unknown): void {
  const [status, code] = statusOf(error);
  const type = status >= 500 ? 'server_error' : status === 429 ? 'rate_limit_error' : 'invalid_request_error';
  const body = JSON.stringify({
    error: { message: failureOf(error).message, type, param: error instanceof ProxyError ? error.param : null, code },
  });
  response.req.resume();
  if (response.headersSent) response.end(`data: ${body}\n\n`);
  // Berth has retried what can be retried; the header stops OpenAI's clients from multiplying that.
  else response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' }).end(body);
}
