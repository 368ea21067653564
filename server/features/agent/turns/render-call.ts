import { type Core, renderForModel } from '../../../core/index.ts';
import type { Caller } from '../../../protocol/caller.ts';
import { contentOf } from '../../../protocol/result.ts';

/** Calls a tool, and returns the text that a model would read. A failure is thrown. */
export async function renderCall(
  { registry }: Core,
  caller: Caller,
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
): Promise<string> {
  const content = contentOf(await registry.call(caller, name, input, { signal }));
  const tool = registry.find(name);
  return (tool ? renderForModel(tool, content, input) : [])
    .map((part) => (part.type === 'text' ? part.text : ''))
    .join('\n');
}
