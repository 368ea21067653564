import type { BridgeMessage, FrameSignal } from '../../../protocol/access/plugin.ts';
import { MAX_STREAM_MESSAGE_BYTES } from '../../../protocol/limits.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { CallOptions } from './api.ts';

interface Call {
  resolve(content: never): void;
  reject(error: ToolError): void;
  onOutput: ((text: string) => void) | undefined;
}

export function signalHost(berthPlugin: FrameSignal['berthPlugin']): void {
  parent.postMessage({ berthPlugin } satisfies FrameSignal, '*');
}

/** The page's end of the port that the workbench hands out. Calls made before it arrives wait for it. */
export class Channel {
  private readonly calls = new Map<number, Call>();
  private readonly port: Promise<MessagePort>;
  private lastId = 0;

  constructor(onNotice: (message: Exclude<BridgeMessage, { id: number }>) => void) {
    this.port = new Promise((resolve) => {
      const take = ({ source, ports: [port] }: MessageEvent): void => {
        if (source !== parent || !port) return;
        removeEventListener('message', take);
        port.onmessage = ({ data }: MessageEvent<string>) => {
          const message: BridgeMessage = JSON.parse(data);
          if ('id' in message) this.settle(message);
          else onNotice(message);
        };
        resolve(port);
      };
      addEventListener('message', take);
    });
    signalHost('hello');
    // Anything but text ends the channel.
    addEventListener('pagehide', () => void this.port.then((port) => port.postMessage(null)));
  }

  async call<Content>(
    method: string,
    params?: object,
    { signal }: CallOptions = {},
    onOutput?: Call['onOutput'],
  ): Promise<Content> {
    const id = ++this.lastId;
    const request = JSON.stringify({ id, method, params });
    if (new Blob([request]).size > MAX_STREAM_MESSAGE_BYTES)
      throw new ToolError(
        'LIMIT_EXCEEDED',
        `A call may carry ${MAX_STREAM_MESSAGE_BYTES / 2 ** 20} MB. Send less at once.`,
      );
    const port = await this.port;
    if (signal?.aborted) throw new ToolError('CANCELLED', `${method} was cancelled.`);
    const cancel = (): void => port.postMessage(JSON.stringify({ cancel: id }));
    signal?.addEventListener('abort', cancel);
    port.postMessage(request);
    return new Promise<Content>((resolve, reject) => this.calls.set(id, { resolve, reject, onOutput })).finally(() => {
      this.calls.delete(id);
      signal?.removeEventListener('abort', cancel);
    });
  }

  /** A call's output as it comes. */
  async *stream(method: string, params: object, { signal }: CallOptions = {}): AsyncGenerator<string> {
    const left = new AbortController();
    const options = { signal: AbortSignal.any([left.signal, ...(signal ? [signal] : [])]) };
    const pieces: string[] = [];
    let wake = (): void => {};
    let isOver = false;
    const ended = this.call(method, params, options, (text) => {
      pieces.push(text);
      wake();
    });
    const finish = (): void => {
      isOver = true;
      wake();
    };
    ended.then(finish, finish);
    try {
      while (!isOver || pieces.length > 0) {
        if (pieces.length > 0) yield pieces.splice(0).join('');
        else
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
      }
      await ended;
    } finally {
      left.abort();
    }
  }

  private settle(message: Extract<BridgeMessage, { id: number }>): void {
    const call = this.calls.get(message.id);
    if ('output' in message) call?.onOutput?.(message.output);
    else if (message.result.ok) call?.resolve(message.result.content as never);
    else call?.reject(new ToolError(message.result.error.code, message.result.error.message));
  }
}
