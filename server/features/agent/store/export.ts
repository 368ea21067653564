import type { Conversation, Entry } from '../../../protocol/agents/agents.ts';
import { summariseInput } from '../../../protocol/tool-summary.ts';

/** A code block whose fence is longer than any that the text holds. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function blocksOf(entry: Entry): string[] {
  switch (entry.kind) {
    case 'user':
      return ['## You', entry.text, ...entry.attached.map(({ label }) => `Attached: ${label}`), '## Agent'];
    case 'assistant':
    case 'question':
      return [entry.text];
    case 'tool': {
      const call = `${entry.name} ${summariseInput(entry.input)} (${entry.status})`;
      return [fenced(`${call}\n${entry.text}`), ...(entry.diff ? [fenced(entry.diff, 'diff')] : [])];
    }
    case 'notice':
      return [entry.text.replace(/^/gm, '> ')];
    default:
      return [];
  }
}

export function toMarkdown({ title }: Conversation, entries: Entry[]): string {
  return `${[`# ${title}`, ...entries.flatMap(blocksOf)].join('\n\n')}\n`;
}

/** Counts, timings and statuses: safe to attach to a bug report. A name that a model made up could hold anything. */
export function toDiagnostics(
  conversation: Conversation,
  entries: Entry[],
  isKnownTool: (name: string) => boolean,
): object {
  const counts: Record<string, number> = {};
  for (const { kind } of entries) counts[kind] = (counts[kind] ?? 0) + 1;
  return {
    engine: conversation.acp ? 'acp' : 'built-in',
    mode: conversation.mode,
    state: conversation.state,
    context: conversation.context,
    counts,
    turns: entries
      .filter((entry) => entry.kind === 'turn')
      .map(({ stopReason, durationMs, tokens, files }) => ({ stopReason, durationMs, tokens, files: files.length })),
    calls: entries
      .filter((entry) => entry.kind === 'tool')
      .map(({ name, status, durationMs }) => ({ tool: isKnownTool(name) ? name : 'other', status, durationMs })),
  };
}
