import type { IncomingMessage } from 'node:http';
import { messageOf, ToolError } from '../../protocol/result.ts';

/** A request's body as JSON. It throws `LIMIT_EXCEEDED` or `PROTOCOL_ERROR`. */
export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop must not destroy the request, or the refusal could not be sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > limit) throw new ToolError('LIMIT_EXCEEDED', `The body may hold at most ${limit} bytes.`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new ToolError('PROTOCOL_ERROR', `The body must be JSON. ${messageOf(error)}`);
  }
}
