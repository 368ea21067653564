import { type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ErrorCode, failureOf, ToolError } from '../protocol/result.ts';

/** A missing or wrong token: 401 where other refusals are 403. */
export class Unauthenticated extends ToolError {
  constructor(message: string) {
    super('PERMISSION_DENIED', message);
  }
}

const STATUS: Partial<Record<ErrorCode, number>> = {
  VALIDATION_ERROR: 400,
  PROTOCOL_ERROR: 400,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  LIMIT_EXCEEDED: 413,
  SHUTTING_DOWN: 503,
};

function describe(error: unknown): { status: number; body: object } {
  const failure = failureOf(error);
  const status = error instanceof Unauthenticated ? 401 : (STATUS[failure.code] ?? 500);
  return { status, body: { ok: false, error: failure } };
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

export function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  const { status, body } = describe(error);
  response.req.resume();
  sendJson(response, status, body);
}

export function refuseUpgrade(socket: Duplex, error: unknown): void {
  const { status, body } = describe(error);
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  socket.end(`${head}\r\n\r\n${JSON.stringify(body)}`, () => socket.destroy());
}
