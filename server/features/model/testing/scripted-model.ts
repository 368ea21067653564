import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { framesOf } from './wire-formats.ts';

export interface Heard {
  path: string;
  headers: IncomingHttpHeaders;
  /** The request's JSON, as text. */
  raw: string;
  body: { messages: { role: string; content: string }[]; tools?: { function: { name: string } }[] } & Record<
    string,
    unknown
  >;
  /** Whether the client hung up before the reply ended. */
  wasAbandoned: boolean;
}

export interface Reply {
  text?: string | string[];
  reasoning?: string;
  /** Tool names with their arguments. A string is sent as it is, valid JSON or not. */
  calls?: [string, object | string][];
  isCut?: boolean;
  inputTokens?: number;
  /** The pause between frames. */
  paceMs?: number;
  /** Keeps the stream open after the text, until this settles. */
  hold?: Promise<unknown>;
  failure?: { status: number; headers?: Record<string, string>; message?: string };
}

export type Step = string | Reply | ((heard: Heard) => string | Reply | Promise<string | Reply>);

/** A model server on loopback that speaks each provider's API and says what it is told to. */
export class ScriptedModel {
  /** The chat requests so far. */
  heard: Heard[] = [];
  /** The context size that it lists, if any. */
  contextTokens: number | undefined;
  /** What it says once the script has run out. */
  otherwise: Step = 'The script has ended.';
  origin = '';
  private steps: Step[] = [];
  private callCount = 0;
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error) => response.destroy(error));
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    model.origin = `http://127.0.0.1:${(model.server.address() as AddressInfo).port}`;
    return model;
  }

  get baseUrl(): string {
    return `${this.origin}/v1`;
  }

  /** Replaces the script, and forgets what was heard. */
  script(...steps: Step[]): void {
    this.steps = steps;
    this.heard = [];
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = new URL(request.url ?? '/', this.origin).pathname;
    const raw = await readText(request);
    const heard: Heard = { path, headers: request.headers, raw, body: JSON.parse(raw || '{}'), wasAbandoned: false };
    const fixed = this.fixedAnswer(heard);
    if (fixed)
      return void response
        .setHeader('content-type', 'application/json')
        .end(fixed.map((line) => JSON.stringify(line)).join('\n'));
    this.heard.push(heard);
    response.once('close', () => {
      heard.wasAbandoned = !response.writableEnded;
    });
    const step = this.steps.shift() ?? this.otherwise;
    const reply = typeof step === 'function' ? await step(heard) : step;
    await this.stream(heard, typeof reply === 'string' ? { text: reply } : reply, response);
  }

  private fixedAnswer({ path, body }: Heard): object[] | undefined {
    const size = this.contextTokens;
    if (path.endsWith('/models'))
      return [
        {
          data: [{ id: 'scripted', context_length: size }],
          models: [{ name: 'models/scripted', inputTokenLimit: size }],
        },
      ];
    if (path === '/api/tags') return [{ models: [{ name: 'scripted' }] }];
    if (path === '/api/show')
      return [{ model_info: { 'llama.context_length': size }, capabilities: ['completion', 'tools'] }];
    if (path === '/api/pull')
      return [
        ...[0, 50, 100].map((completed) => ({ status: 'pulling', completed, total: 100 })),
        { status: 'success' },
      ];
    if (/count_?tokens$/i.test(path)) return [{ totalTokens: 1, input_tokens: 1 }];
    if (!path.endsWith('/embeddings')) return undefined;
    const values = [body.input].flat() as string[];
    return [
      {
        data: values.map((value, index) => ({ index, embedding: [value.length, 1] })),
        usage: { prompt_tokens: values.length },
      },
    ];
  }

  private async stream({ path, raw }: Heard, reply: Reply, response: ServerResponse): Promise<void> {
    const { failure, text = [], calls = [], isCut = false, inputTokens = Math.ceil(raw.length / 4) } = reply;
    if (failure) {
      response.writeHead(failure.status, { 'content-type': 'application/json', ...failure.headers });
      return void response.end(JSON.stringify({ error: { message: failure.message ?? 'Scripted failure' } }));
    }
    const chunks = [text].flat();
    const frames = framesOf(path, {
      ...(reply.reasoning && { reasoning: reply.reasoning }),
      chunks,
      calls: calls.map(([name, input]) => ({
        id: `call_${++this.callCount}`,
        name,
        json: typeof input === 'string' ? input : JSON.stringify(input),
      })),
      isCut,
      inputTokens,
    });
    response.writeHead(200, { 'content-type': path === '/api/chat' ? 'application/x-ndjson' : 'text/event-stream' });
    for (const [index, frame] of frames.entries()) {
      if (response.destroyed) return;
      response.write(frame);
      if (reply.paceMs) await delay(reply.paceMs);
      if (index === chunks.length) await reply.hold;
    }
    response.end();
  }
}
