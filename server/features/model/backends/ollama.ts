import type { LanguageModelV3Message, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import { type Message, Ollama, type ChatRequest as OllamaRequest, type Options, type Tool } from 'ollama/browser';
import { newId } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { ChatRequest } from '../calls.ts';
import { type Access, type Backend, usageOf } from './backend.ts';
import { fetchFor } from './fetch.ts';

/** Ollama's own API, since its OpenAI-compatible one cannot set the context size. */
export function ollamaClient(access: Access): Ollama {
  const headers: Record<string, string> = access.key ? { authorization: `Bearer ${access.key}` } : {};
  return new Ollama({ host: access.provider.baseUrl, fetch: fetchFor(access), headers });
}

function toMessages({ role, content }: LanguageModelV3Message): Message[] {
  if (typeof content === 'string') return [{ role, content }];
  const message = {
    role,
    content: '',
    thinking: '',
    images: [] as string[],
    tool_calls: [] as NonNullable<Message['tool_calls']>,
  };
  const results: Message[] = [];
  for (const part of content) {
    if (part.type === 'text') message.content += part.text;
    else if (part.type === 'reasoning') message.thinking += part.text;
    else if (part.type === 'file') {
      if (part.data instanceof URL)
        throw new ToolError('VALIDATION_ERROR', 'Ollama takes an image as data, not by its address.');
      message.images.push(
        part.data instanceof Uint8Array ? Buffer.from(part.data).toString('base64') : String(part.data),
      );
    } else if (part.type === 'tool-call') {
      message.tool_calls.push({ function: { name: part.toolName, arguments: part.input as Record<string, unknown> } });
    } else if (part.type === 'tool-result') {
      const value = 'value' in part.output ? part.output.value : part.output.reason;
      results.push({
        role,
        tool_name: part.toolName,
        content: typeof value === 'string' ? value : JSON.stringify(value),
      });
    }
  }
  return role === 'tool' ? results : [message];
}

function toRequest(model: string, request: ChatRequest, contextTokens: number | undefined): OllamaRequest {
  const { prompt, tools = [], responseFormat } = request;
  const options = {
    num_ctx: contextTokens,
    num_predict: request.maxOutputTokens,
    temperature: request.temperature,
    top_p: request.topP,
    top_k: request.topK,
    seed: request.seed,
    stop: request.stopSequences,
    presence_penalty: request.presencePenalty,
    frequency_penalty: request.frequencyPenalty,
  } as Partial<Options>;
  const functions = tools.filter((tool) => tool.type === 'function');
  // Without these Ollama drops the oldest messages of a prompt that is too long, and says nothing.
  const neverTruncate = { truncate: false, shift: false };
  return {
    model,
    messages: prompt.flatMap(toMessages),
    tools: functions.map(
      ({ type, name, description, inputSchema }) =>
        ({ type, function: { name, description, parameters: inputSchema } }) as Tool,
    ),
    ...(responseFormat?.type === 'json' && { format: responseFormat.schema ?? 'json' }),
    options,
    ...neverTruncate,
  };
}

async function* chat(client: Ollama, request: OllamaRequest): AsyncGenerator<LanguageModelV3StreamPart> {
  let hasCalls = false;
  for await (const chunk of await client.chat({ ...request, stream: true })) {
    const { thinking, content, tool_calls: calls = [] } = chunk.message;
    if (thinking) yield { type: 'reasoning-delta', id: 'reasoning', delta: thinking };
    if (content) yield { type: 'text-delta', id: 'text', delta: content };
    for (const { function: called } of calls) {
      hasCalls = true;
      yield {
        type: 'tool-call',
        toolCallId: newId('call'),
        toolName: called.name,
        input: JSON.stringify(called.arguments),
      };
    }
    if (!chunk.done) continue;
    const unified = hasCalls ? 'tool-calls' : chunk.done_reason === 'length' ? 'length' : 'stop';
    const usage = usageOf(chunk.prompt_eval_count, chunk.eval_count);
    yield { type: 'finish', finishReason: { unified, raw: chunk.done_reason }, usage };
  }
}

export function ollamaBackend(access: Access): Backend {
  const client = ollamaClient(access);
  return {
    list: async () => (await client.list()).models.map(({ name }) => name),
    async facts(model) {
      const { model_info: info, capabilities } = await client.show({ model });
      const size: unknown = Object.entries(info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
      return {
        contextTokens: typeof size === 'number' ? size : undefined,
        seesImages: capabilities?.includes('vision'),
      };
    },
    async *chat(model, request, facts) {
      yield* chat(client, toRequest(model, request, (await facts()).contextTokens));
    },
    async embed(model, input) {
      const { embeddings, prompt_eval_count: tokens } = await client.embed({ model, input, truncate: false });
      return { embeddings, tokens };
    },
  };
}
