import type { ToolInput, ToolName, ToolOutput } from '@api';
import { contentOf, ToolError, type ToolProgress, type ToolResult } from '@protocol/result.ts';
import { connect, socketUrl, whenConnected } from './connection.ts';

export interface CallOptions {
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
  onProgress?: ((event: ToolProgress) => void) | undefined;
}

const page = Math.random().toString(36).slice(2);
let sequence = 0;

/** Calls a tool by name. While offline it waits; one cut off by a dropped connection is resumed, never repeated. */
export async function attempt(
  toolName: string,
  args: unknown,
  { signal, timeoutMs, onProgress }: CallOptions = {},
): Promise<ToolResult> {
  const trpc = await connect();
  const key = { epoch: await whenConnected(), page, sequence: sequence++ };
  const cancelled: ToolResult = { ok: false, error: { code: 'CANCELLED', message: `${toolName} was cancelled.` } };
  if (signal?.aborted) return cancelled;
  return new Promise((resolve) => {
    const finish = (result: ToolResult): void => {
      signal?.removeEventListener('abort', cancel);
      resolve(result);
    };
    const subscription = trpc.tool_run.subscribe(
      { toolName, arguments: args, timeoutMs, key },
      {
        onData: (event) => ('result' in event ? finish(event.result as ToolResult) : onProgress?.(event.progress)),
        onError: ({ message }) => finish({ ok: false, error: { code: 'PROTOCOL_ERROR', message } }),
      },
    );
    const cancel = (): void => {
      subscription.unsubscribe();
      // A call that ends with its connection needs no cancelling.
      trpc.tool_cancel.mutate(key).catch(() => {});
      finish(cancelled);
    };
    signal?.addEventListener('abort', cancel);
  });
}

/** A tool's content. A failure is thrown as a `ToolError`. */
export async function call<Name extends ToolName>(
  name: Name,
  args: ToolInput<Name>,
  options?: CallOptions,
): Promise<ToolOutput<Name>> {
  return contentOf(await attempt(name, args, options)) as ToolOutput<Name>;
}

export function isCancelled(error: unknown): boolean {
  return error instanceof ToolError && error.code === 'CANCELLED';
}

/** Opens the binary stream for which a tool returned this ticket. */
export function openStream(ticket: string): WebSocket {
  const socket = new WebSocket(socketUrl(`/api/stream/${ticket}`));
  socket.binaryType = 'arraybuffer';
  return socket;
}
