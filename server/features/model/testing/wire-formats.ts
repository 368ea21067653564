export interface Said {
  reasoning?: string;
  chunks: string[];
  calls: { id: string; name: string; json: string }[];
  isCut: boolean;
  inputTokens: number;
}

type Encoder = (said: Said) => unknown[];

const OUTPUT_TOKENS = 7;

const chatCompletions: Encoder = ({ reasoning, chunks, calls, isCut, inputTokens }) => {
  const chunk = (delta: object, finish_reason: string | null = null): object => ({
    id: 'chatcmpl-1',
    object: 'chat.completion.chunk',
    created: 1,
    model: 'scripted',
    choices: [{ index: 0, delta, finish_reason }],
  });
  const usage = {
    prompt_tokens: inputTokens,
    completion_tokens: OUTPUT_TOKENS,
    total_tokens: inputTokens + OUTPUT_TOKENS,
  };
  return [
    chunk({ role: 'assistant', ...(reasoning && { reasoning_content: reasoning }) }),
    ...chunks.map((content) => chunk({ content })),
    ...calls.map(({ id, name, json }, index) =>
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: json } }] }),
    ),
    { ...chunk({}, isCut ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop'), usage },
    '[DONE]',
  ];
};

const anthropicMessages: Encoder = ({ reasoning, chunks, calls, inputTokens }) => {
  const blocks: [object, object[]][] = [];
  if (reasoning) {
    blocks.push([
      { type: 'thinking', thinking: '' },
      [
        { type: 'thinking_delta', thinking: reasoning },
        { type: 'signature_delta', signature: 'signed' },
      ],
    ]);
  }
  if (chunks.length > 0)
    blocks.push([{ type: 'text', text: '' }, chunks.map((text) => ({ type: 'text_delta', text }))]);
  for (const { id, name, json } of calls)
    blocks.push([{ type: 'tool_use', id, name, input: {} }, [{ type: 'input_json_delta', partial_json: json }]]);
  return [
    {
      type: 'message_start',
      message: {
        id: 'msg_1',
        type: 'message',
        role: 'assistant',
        content: [],
        model: 'scripted',
        usage: { input_tokens: inputTokens, output_tokens: 0 },
      },
    },
    ...blocks.flatMap(([content_block, deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: OUTPUT_TOKENS },
    },
    { type: 'message_stop' },
  ];
};

/** The Responses API has several kinds of call. A name may be given as `namespace.name`. */
function responsesCall(fullName: string, json: string): object {
  if (fullName === 'tool_search') return { type: 'tool_search_call', execution: 'client', arguments: JSON.parse(json) };
  if (['apply_patch', 'exec'].includes(fullName)) return { type: 'custom_tool_call', name: fullName, input: json };
  const [name, namespace] = fullName.split('.').reverse();
  return { type: 'function_call', name, namespace, arguments: json };
}

const openAiResponses: Encoder = ({ chunks, calls, inputTokens }) => {
  const message = { type: 'message', id: 'msg_1', role: 'assistant', content: [] };
  return [
    { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'scripted' } },
    { type: 'response.output_item.added', output_index: 0, item: message },
    ...chunks.map((delta) => ({ type: 'response.output_text.delta', item_id: message.id, output_index: 0, delta })),
    { type: 'response.output_item.done', output_index: 0, item: message },
    ...calls.flatMap(({ id, name, json }, index) => {
      const item = { ...responsesCall(name, json), id: `fc_${id}`, call_id: id, status: 'completed' };
      return ['added', 'done'].map((stage) => ({
        type: `response.output_item.${stage}`,
        output_index: index + 1,
        item,
      }));
    }),
    {
      type: 'response.completed',
      response: {
        id: 'resp_1',
        usage: { input_tokens: inputTokens, output_tokens: OUTPUT_TOKENS, total_tokens: inputTokens + OUTPUT_TOKENS },
      },
    },
  ];
};

const gemini: Encoder = ({ chunks, calls, inputTokens }) => [
  {
    candidates: [
      {
        content: {
          role: 'model',
          parts: [
            ...chunks.map((text) => ({ text })),
            ...calls.map(({ name, json }) => ({
              functionCall: { name, args: JSON.parse(json) },
              thoughtSignature: 'signed',
            })),
          ],
        },
        finishReason: 'STOP',
      },
    ],
    usageMetadata: { promptTokenCount: inputTokens, candidatesTokenCount: OUTPUT_TOKENS },
  },
];

const ollama: Encoder = ({ chunks, calls, inputTokens }) => [
  ...chunks.map((content) => ({ message: { role: 'assistant', content }, done: false })),
  {
    message: {
      role: 'assistant',
      content: '',
      tool_calls: calls.map(({ name, json }) => ({ function: { name, arguments: JSON.parse(json) } })),
    },
    done: true,
    done_reason: 'stop',
    prompt_eval_count: inputTokens,
    eval_count: OUTPUT_TOKENS,
  },
];

/** A reply as the frames that the API at `path` streams. */
export function framesOf(path: string, said: Said): string[] {
  if (path === '/api/chat') return ollama(said).map((line) => `${JSON.stringify(line)}\n`);
  const encoders: [string, Encoder][] = [
    ['/messages', anthropicMessages],
    ['/responses', openAiResponses],
    [':streamGenerateContent', gemini],
  ];
  const encode = encoders.find(([ending]) => path.endsWith(ending))?.[1] ?? chatCompletions;
  return encode(said).map((event) => {
    const { type } = event as { type?: string };
    return `${type ? `event: ${type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  });
}
