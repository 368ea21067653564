import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { newId } from '../../core/index.ts';
import type { ModelEvent } from '../model/index.ts';
import type { ChatBody } from './chat-request.ts';

interface ToolCallDelta {
  index: number;
  id?: string;
  type?: 'function';
  function: { name?: string; arguments: string };
}

/** One step of a reply, in OpenAI's terms. */
interface Step {
  delta: { content?: string; reasoning_content?: string; tool_calls?: ToolCallDelta[] };
  finish?: { reason: string; usage: object };
}

const FINISH_REASONS: Record<string, string> = { length: 'length', 'content-filter': 'content_filter' };

function finishOf({ finishReason, usage }: Extract<ModelEvent, { type: 'finish' }>, hasCalls: boolean): Step['finish'] {
  const [input = 0, output = 0] = [usage.inputTokens.total, usage.outputTokens.total];
  return {
    reason: FINISH_REASONS[finishReason.unified] ?? (hasCalls ? 'tool_calls' : 'stop'),
    usage: {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      prompt_tokens_details: { cached_tokens: usage.inputTokens.cacheRead ?? 0 },
      completion_tokens_details: { reasoning_tokens: usage.outputTokens.reasoning ?? 0 },
    },
  };
}

async function* stepsOf(events: AsyncIterable<ModelEvent>): AsyncGenerator<Step> {
  const calls = new Map<string, { index: number; hasArguments: boolean }>();
  const begin = (id: string, name: string, json: string): Step => {
    const index = calls.size;
    calls.set(id, { index, hasArguments: json !== '' });
    return { delta: { tool_calls: [{ index, id, type: 'function', function: { name, arguments: json } }] } };
  };
  const add = (call: { index: number; hasArguments: boolean }, json: string): Step => {
    call.hasArguments ||= json !== '';
    return { delta: { tool_calls: [{ index: call.index, function: { arguments: json } }] } };
  };
  for await (const event of events) {
    if (event.type === 'text-delta') yield { delta: { content: event.delta } };
    else if (event.type === 'reasoning-delta') yield { delta: { reasoning_content: event.delta } };
    else if (event.type === 'tool-input-start') yield begin(event.id, event.toolName, '');
    else if (event.type === 'finish') yield { delta: {}, finish: finishOf(event, calls.size > 0) };
    else if (event.type === 'tool-input-delta' || event.type === 'tool-call') {
      const call = calls.get(event.type === 'tool-call' ? event.toolCallId : event.id);
      if (event.type === 'tool-input-delta' && call) yield add(call, event.delta);
      if (event.type === 'tool-call' && !call?.hasArguments)
        yield call ? add(call, event.input || '{}') : begin(event.toolCallId, event.toolName, event.input || '{}');
    }
  }
}

function headOf({ model }: ChatBody, object: string): object {
  return { id: newId('chatcmpl'), object, created: Math.floor(Date.now() / 1000), model };
}

export async function wholeReply(body: ChatBody, events: AsyncIterable<ModelEvent>): Promise<object> {
  let [content, reasoning] = ['', ''];
  let finish: Step['finish'];
  const calls: Omit<ToolCallDelta, 'index'>[] = [];
  for await (const step of stepsOf(events)) {
    content += step.delta.content ?? '';
    reasoning += step.delta.reasoning_content ?? '';
    finish ??= step.finish;
    for (const { index, ...call } of step.delta.tool_calls ?? []) {
      const earlier = calls[index];
      if (earlier) earlier.function.arguments += call.function.arguments;
      else calls[index] = call;
    }
  }
  const message = {
    role: 'assistant',
    content: content || (calls.length > 0 ? null : ''),
    refusal: null,
    ...(reasoning && { reasoning_content: reasoning }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  return {
    ...headOf(body, 'chat.completion'),
    choices: [{ index: 0, message, logprobs: null, finish_reason: finish?.reason }],
    usage: finish?.usage,
  };
}

/** The headers wait for the first step, so that a failure before it still gets its own status. */
export async function streamReply(
  body: ChatBody,
  events: AsyncIterable<ModelEvent>,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const head = headOf(body, 'chat.completion.chunk');
  const send = (fields: object): boolean => response.write(`data: ${JSON.stringify({ ...head, ...fields })}\n\n`);
  for await (const { delta, finish } of stepsOf(events)) {
    const isFirst = !response.headersSent;
    if (isFirst) response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    // Left to itself, Node would hold this back until all that came with it has been handled.
    response.cork();
    const hasRoom = send({
      choices: [
        { index: 0, delta: isFirst ? { role: 'assistant', ...delta } : delta, finish_reason: finish?.reason ?? null },
      ],
    });
    if (finish && body.stream_options?.include_usage) send({ choices: [], usage: finish.usage });
    response.uncork();
    if (!hasRoom) await once(response, 'drain', { signal });
  }
  response.end('data: [DONE]\n\n');
}
