import { messageOf, ToolError } from '../../protocol/result.ts';

const MAX_REPLY_BYTES = 5 * 1024 * 1024;

/** One bounded request. It follows no redirect, which would carry its key and its text to an address nobody chose. */
export async function request(url: URL, init: RequestInit): Promise<{ status: number; text: string }> {
  try {
    const { status, body } = await fetch(url, { ...init, redirect: 'manual' });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) throw new ToolError('LIMIT_EXCEEDED', `The reply of ${url.origin} is over 5 MB.`);
      chunks.push(chunk);
    }
    return { status, text: new TextDecoder().decode(Buffer.concat(chunks)) };
  } catch (error) {
    if (error instanceof ToolError) throw error;
    const cause = messageOf((error as Error).cause ?? error);
    throw new ToolError('TOOL_FAILED', `${url.origin} could not be reached (${cause}). Check the address.`);
  }
}
