import type {
  JSONSchema7,
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3ToolCallPart,
} from '@ai-sdk/provider';
import * as z from 'zod';
import { ToolError } from '../../protocol/result.ts';
import type { ChatRequest } from '../model/index.ts';

const TextPart = z.object({ type: z.literal('text'), text: z.string() });
const ImagePart = z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) });
const Text = z.union([z.string(), z.array(TextPart).transform((parts) => parts.map(({ text }) => text).join('\n'))]);
const Schema = z.custom<JSONSchema7>((value) => typeof value === 'object' && value !== null);
const ToolCall = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });

const Message = z.discriminatedUnion('role', [
  z.object({ role: z.enum(['system', 'developer']), content: Text }),
  z.object({
    role: z.literal('user'),
    content: z.union([z.string(), z.array(z.discriminatedUnion('type', [TextPart, ImagePart]))]),
  }),
  z.object({ role: z.literal('assistant'), content: Text.nullish(), tool_calls: z.array(ToolCall).nullish() }),
  z.object({ role: z.literal('tool'), content: Text, tool_call_id: z.string() }),
]);

/** An option that would change the answer, and that cannot be passed on, is refused, never dropped. */
const unsupported = (value: z.ZodType = z.never()): z.ZodType =>
  z.custom((given) => given == null || value.safeParse(given).success, 'Berth cannot pass this on').optional();

/** The body of OpenAI's `POST /chat/completions`. */
export const ChatBody = z.object({
  model: z.string(),
  messages: z.array(Message).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  tools: z
    .array(
      z.object({
        type: z.literal('function'),
        function: z.object({
          name: z.string(),
          description: z.string().optional(),
          parameters: Schema.optional(),
          strict: z.boolean().nullish(),
        }),
      }),
    )
    .nullish(),
  tool_choice: z
    .union([z.enum(['none', 'auto', 'required']), z.object({ function: z.object({ name: z.string() }) })])
    .nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  response_format: z
    .discriminatedUnion('type', [
      z.object({ type: z.enum(['text', 'json_object']) }),
      z.object({
        type: z.literal('json_schema'),
        json_schema: z.object({
          name: z.string(),
          description: z.string().optional(),
          schema: Schema.optional(),
          strict: z.boolean().nullish(),
        }),
      }),
    ])
    .nullish(),
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
  temperature: z.number().nullish(),
  top_p: z.number().nullish(),
  top_k: z.int().nullish(),
  presence_penalty: z.number().nullish(),
  frequency_penalty: z.number().nullish(),
  seed: z.int().nullish(),
  stop: z.union([z.string(), z.array(z.string())]).nullish(),
  reasoning_effort: z.string().nullish(),
  n: unsupported(z.literal(1)),
  logprobs: unsupported(z.literal(false)),
  logit_bias: unsupported(z.strictObject({})),
  functions: unsupported(),
  audio: unsupported(),
});
export type ChatBody = z.infer<typeof ChatBody>;

function imageOf(url: string): LanguageModelV3FilePart {
  const inline = /^data:(image\/[\w.+-]+);base64,/.exec(url);
  if (inline?.[1]) return { type: 'file', mediaType: inline[1], data: url.slice(inline[0].length) };
  // The provider fetches it. Berth never does, so a key gives no way into this machine's network.
  if (/^https?:/.test(url) && URL.canParse(url)) return { type: 'file', mediaType: 'image/*', data: new URL(url) };
  throw new ToolError('VALIDATION_ERROR', 'An image must be an http(s) URL or a base64 data URL.');
}

function callOf({ id, function: { name, arguments: json } }: z.infer<typeof ToolCall>): LanguageModelV3ToolCallPart {
  try {
    return { type: 'tool-call', toolCallId: id, toolName: name, input: JSON.parse(json || '{}') };
  } catch {
    // Models write broken JSON, and apps send it back as history along with the error.
    return { type: 'tool-call', toolCallId: id, toolName: name, input: { invalidArguments: json } };
  }
}

function promptOf(messages: ChatBody['messages']): LanguageModelV3Message[] {
  const toolNames = new Map<string, string>();
  return messages.map((message): LanguageModelV3Message => {
    switch (message.role) {
      case 'user': {
        const parts =
          typeof message.content === 'string' ? [{ type: 'text', text: message.content } as const] : message.content;
        return {
          role: 'user',
          content: parts.map((part) => (part.type === 'text' ? part : imageOf(part.image_url.url))),
        };
      }
      case 'assistant': {
        const calls = (message.tool_calls ?? []).map(callOf);
        for (const { toolCallId, toolName } of calls) toolNames.set(toolCallId, toolName);
        return {
          role: 'assistant',
          content: [...(message.content ? [{ type: 'text', text: message.content } as const] : []), ...calls],
        };
      }
      case 'tool': {
        const toolCallId = message.tool_call_id;
        const toolName = toolNames.get(toolCallId);
        if (!toolName) throw new ToolError('VALIDATION_ERROR', `No earlier message has the tool call ${toolCallId}.`);
        return {
          role: 'tool',
          content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value: message.content } }],
        };
      }
      default:
        return { role: 'system', content: message.content };
    }
  });
}

function withoutBlanks<Value extends object>(value: Value): { [Key in keyof Value]: Exclude<Value[Key], null> } {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each != null)) as never;
}

export function chatRequestOf(body: ChatBody): ChatRequest {
  const {
    tool_choice: choice,
    response_format: format,
    reasoning_effort: reasoningEffort,
    parallel_tool_calls,
    top_k,
  } = body;
  // The SDKs would make every schema strict, and OpenAI then refuses one with an optional property.
  const strictJsonSchema = (format?.type === 'json_schema' && format.json_schema.strict) ?? false;
  return withoutBlanks({
    prompt: promptOf(body.messages),
    tools: body.tools?.map(({ function: { parameters = { type: 'object', properties: {} } as const, ...tool } }) =>
      withoutBlanks({ type: 'function' as const, ...tool, inputSchema: parameters }),
    ),
    toolChoice:
      choice &&
      (typeof choice === 'string' ? { type: choice } : { type: 'tool' as const, toolName: choice.function.name }),
    responseFormat:
      format && format.type !== 'text'
        ? { type: 'json' as const, ...('json_schema' in format && format.json_schema) }
        : undefined,
    maxOutputTokens: body.max_completion_tokens ?? body.max_tokens,
    temperature: body.temperature,
    topP: body.top_p,
    topK: top_k,
    presencePenalty: body.presence_penalty,
    frequencyPenalty: body.frequency_penalty,
    seed: body.seed,
    stopSequences: body.stop == null ? undefined : [body.stop].flat(),
    providerOptions: {
      openai: withoutBlanks({
        store: false,
        strictJsonSchema,
        reasoningEffort,
        parallelToolCalls: parallel_tool_calls,
      }),
      openaiCompatible: withoutBlanks({ strictJsonSchema, reasoningEffort, parallel_tool_calls, top_k }),
      anthropic: withoutBlanks({ disableParallelToolUse: parallel_tool_calls === false || undefined }),
    },
  });
}
