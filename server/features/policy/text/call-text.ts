import { ToolError } from '../../../protocol/result.ts';
import type { ModelCall } from '../../model/index.ts';

type Change = (text: string) => string;

/** The request's own structure, and what a provider signed. */
const STRUCTURE = new Set(['type', 'role', 'toolCallId', 'toolName', 'providerOptions']);
/** Parts under these keys are a tool's own JSON, in which any key may hold anything. */
const FREE_FORM = new Set(['input', 'inputSchema', 'schema']);

function mapValue(value: unknown, change: Change, isFree: boolean): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((each) => mapValue(each, change, isFree));
  if (typeof value !== 'object' || value === null) return value;
  const part = value as Record<string, unknown>;
  if (!isFree && typeof part.mediaType === 'string') {
    if (!part.mediaType.startsWith('image/'))
      throw new ToolError(
        'PERMISSION_DENIED',
        `Your policies cannot look inside ${part.mediaType}, so it was not sent.`,
      );
    return part.data instanceof URL ? { ...part, data: new URL(change(part.data.href)) } : part;
  }
  const isJson = part.type === 'json' || part.type === 'error-json';
  return Object.fromEntries(
    Object.entries(part).map(([key, each]) => {
      if (isFree) return [change(key), mapValue(each, change, true)];
      return [key, STRUCTURE.has(key) ? each : mapValue(each, change, isJson || FREE_FORM.has(key))];
    }),
  );
}

/** The call with every text that it would send changed: messages, tool calls and results, tool descriptions. */
export function mapTexts(call: ModelCall, change: Change): ModelCall {
  if (call.kind === 'embedding') return { ...call, values: call.values.map((value) => change(value)) };
  return { ...call, request: mapValue(call.request, change, false) as typeof call.request };
}

export function textsOf(call: ModelCall): string[] {
  const texts = new Set<string>();
  mapTexts(call, (text) => {
    texts.add(text);
    return text;
  });
  return [...texts];
}
