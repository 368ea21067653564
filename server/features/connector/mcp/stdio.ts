import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { Core } from '../../../core/index.ts';

const KEPT_ERROR_CHARACTERS = 600;

/** MCP on a program's input and output. Unlike the SDK's own transport, it leaves no process behind a crash of Berth. */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of its error output. */
  lastWords = '';
  private child: ChildProcess | undefined;
  private readonly buffer = new ReadBuffer();

  constructor(
    private readonly children: Core['children'],
    private readonly command: string,
    private readonly args: string[],
    private readonly options: SpawnOptions,
  ) {}

  async start(): Promise<void> {
    const child = this.children.spawn(this.command, this.args, this.options);
    this.child = child;
    child.stdin?.on('error', (error) => this.onerror?.(error));
    child.stdout?.on('data', (chunk: Buffer) => this.hear(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.lastWords = (this.lastWords + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    child.once('exit', () => void this.close()).once('close', () => this.onclose?.());
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.child?.stdin?.end();
    if (this.child?.pid !== undefined) await this.children.end(this.child.pid);
  }

  private hear(chunk: Buffer): void {
    try {
      this.buffer.append(chunk);
    } catch {
      this.lastWords = 'It sent a message of over 10 MB.';
      void this.close();
    }
    for (;;) {
      try {
        const message = this.buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }
}
