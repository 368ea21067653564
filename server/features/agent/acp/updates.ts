import type { SessionUpdate, ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { EntryOf } from '../../../protocol/agents/agents.ts';
import type { ToolResult } from '../../../protocol/result.ts';
import { unifiedDiff } from '../../editor/index.ts';
import { MAX_REPLY_CHARACTERS, MAX_RESULT_CHARACTERS } from '../limits.ts';
import type { Turn } from '../turns/turn.ts';
import { looksLikeBerths } from './berth-tool.ts';

export function diffOf(content: ToolCallContent[] | null | undefined): string | undefined {
  const diffs = content
    ?.filter((each) => each.type === 'diff')
    .map(({ path, oldText, newText }) => unifiedDiff(path, oldText ?? null, newText));
  return diffs?.join('') || undefined;
}

function inputOf(raw: unknown): Record<string, unknown> {
  return typeof raw === 'object' && raw !== null && !Array.isArray(raw) ? { ...raw } : {};
}

/** Writes what an ACP agent reports during one turn into the transcript. */
export class TurnUpdates {
  /** Each call with all that has been said about it: an update holds only what changed. */
  private readonly calls = new Map<
    string,
    { call: ToolCallUpdate; card?: EntryOf<'tool'> | undefined; refusal?: string }
  >();
  private readonly pending = new Set<Promise<unknown>>();
  private speaking: EntryOf<'assistant' | 'reasoning'> | undefined;

  constructor(readonly turn: Turn) {}

  hear(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        if (update.content.type === 'text')
          this.say(update.sessionUpdate === 'agent_message_chunk' ? 'assistant' : 'reasoning', update.content.text);
        break;
      case 'tool_call':
      case 'tool_call_update':
        this.track(this.showCall(update));
        break;
      case 'plan':
        this.turn.show({
          plan: update.entries.slice(0, 50).map(({ content, status }) => ({ text: content.slice(0, 500), status })),
        });
        break;
      case 'notice':
        this.track(this.turn.notice('info', update.title, update.description ?? undefined));
        break;
    }
  }

  /** Adds what is new about a call to what was known. */
  merge(update: ToolCallUpdate): ToolCallUpdate {
    const known = this.calls.get(update.toolCallId) ?? { call: update };
    const fields = Object.fromEntries(
      Object.entries(update).filter(([, value]) => value !== null && value !== undefined),
    );
    known.call = { ...known.call, ...fields, _meta: { ...known.call._meta, ...update._meta } };
    this.calls.set(update.toolCallId, known);
    return known.call;
  }

  /** Shows that a call was not allowed. An agent may give up its turn without a word on it. */
  showRefusal(toolCallId: string, reason: string): void {
    const known = this.calls.get(toolCallId);
    if (known) known.refusal = reason;
    this.track(this.showCall({ toolCallId }));
  }

  /** Shows a call that the agent made to the registry. */
  showBerthCall(name: string, args: unknown, result: Promise<ToolResult>): void {
    const card = this.openCard('', name, args);
    this.track(
      Promise.all([result, this.turn.beginCall(card)]).then(([outcome]) =>
        this.turn.signal.aborted && !outcome.ok ? undefined : this.turn.endCallWith(card, outcome),
      ),
    );
  }

  /** Stores what is still open. */
  async finish(): Promise<void> {
    this.endSpeech();
    await Promise.all(this.pending);
  }

  private say(kind: 'assistant' | 'reasoning', text: string): void {
    if (!text) return;
    if (this.speaking?.kind !== kind) this.endSpeech();
    this.speaking ??= this.turn.transcript.open({ kind, text: '' });
    if (this.speaking.text.length < MAX_REPLY_CHARACTERS) this.turn.say(this.speaking, text);
  }

  private endSpeech(): void {
    if (this.speaking) this.track(this.turn.transcript.save(this.speaking));
    this.speaking = undefined;
  }

  private openCard(callId: string, name: string, input: unknown): EntryOf<'tool'> {
    this.endSpeech();
    return this.turn.transcript.open({
      kind: 'tool',
      text: '',
      callId,
      name: name.slice(0, 300),
      input: inputOf(input),
      status: 'running',
    });
  }

  private async showCall(update: ToolCallUpdate): Promise<void> {
    const call = this.merge(update);
    const known = this.calls.get(call.toolCallId);
    if (!known) return;
    if (looksLikeBerths(call, this.turn.record.launch?.preset)) {
      // Qwen says whose tool it is only after it has announced the call.
      const { card: double } = known;
      known.card = undefined;
      return double && this.turn.dropCall(double);
    }
    const isNew = !known.card;
    known.card ??= this.openCard(call.toolCallId, call.title ?? call.name ?? 'Tool', call.rawInput);
    const { card } = known;
    Object.assign(card, {
      name: call.title?.slice(0, 300) ?? card.name,
      input: inputOf(call.rawInput),
      diff: diffOf(call.content)?.slice(0, MAX_RESULT_CHARACTERS),
    });
    if (known.refusal && call.status !== 'completed') return this.turn.endCall(card, 'failed', known.refusal);
    if (call.status !== 'completed' && call.status !== 'failed')
      return isNew ? this.turn.beginCall(card) : this.turn.transcript.save(card);
    const text = call.content
      ?.map((each) => (each.type === 'content' && each.content.type === 'text' ? each.content.text : ''))
      .join('\n');
    await this.turn.endCall(card, call.status === 'completed' ? 'done' : 'failed', text?.trim() ?? '');
  }

  private track(work: Promise<unknown>): void {
    this.pending.add(work);
    // A failure stays pending, so that `finish` reports it.
    work.then(
      () => this.pending.delete(work),
      () => {},
    );
  }
}
