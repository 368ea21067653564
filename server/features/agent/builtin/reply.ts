import type { LanguageModelV3FinishReason } from '@ai-sdk/provider';
import { newId } from '../../../core/index.ts';
import type { EntryOf } from '../../../protocol/agents/agents.ts';
import type { ModelEvent } from '../../model/index.ts';
import { MAX_REPLY_CHARACTERS } from '../limits.ts';
import type { Turn } from '../turns/turn.ts';
import type { ReplyPart } from './history.ts';
import { parseInput, recoverCall } from './recover-call.ts';

export interface Reply {
  /** What it added to the transcript, all stored. */
  parts: ReplyPart[];
  /** Calls whose arguments were not a JSON object. */
  malformed: Set<EntryOf<'tool'>>;
  finishReason: LanguageModelV3FinishReason['unified'];
  /** Of the request and the reply together, if the provider says. */
  tokens: number | undefined;
}

type Spoken = EntryOf<'assistant' | 'reasoning'>;

/** Streams one reply of the model into the transcript. What was said before a failure or a stop is kept. */
export async function receiveReply(
  turn: Turn,
  model: string,
  events: AsyncIterable<ModelEvent>,
  offered: readonly string[],
): Promise<Reply> {
  const { transcript } = turn;
  const step = transcript.lastSeq + 1;
  const reply: Reply = { parts: [], malformed: new Set(), finishReason: 'other', tokens: undefined };
  const spoken = new Map<string, Spoken>();
  const calls: { callId: string; name: string; json: string; metadata?: unknown }[] = [];
  let length = 0;

  const hear = (kind: Spoken['kind'], id: string, delta: string, metadata: unknown): void => {
    let entry = spoken.get(kind + id);
    // Reasoning can be all signature and no text, and must still be sent back.
    if (!entry && !delta && !(metadata && kind === 'reasoning')) return;
    entry ??= transcript.open({ kind, text: '', replay: { step, model } });
    spoken.set(kind + id, entry);
    if (metadata) entry.replay = { step, model, metadata };
    if (delta) turn.say(entry, delta);
  };

  try {
    for await (const event of events) {
      const delta = 'delta' in event ? event.delta : '';
      length += delta.length;
      if (length > MAX_REPLY_CHARACTERS) {
        reply.finishReason = 'length';
        break;
      }
      if (event.type === 'retry') {
        const activity = `Retrying in ${Math.ceil(event.waitMs / 1000)} s. ${event.reason}`;
        turn.show({ activity });
        turn.report({ message: activity });
      } else if (event.type === 'tool-input-start') turn.show({ activity: `Preparing ${event.toolName}` });
      else if (event.type === 'tool-call') {
        calls.push({
          callId: event.toolCallId || newId('call'),
          name: event.toolName,
          json: event.input,
          metadata: event.providerMetadata,
        });
      } else if (event.type === 'finish') {
        const { inputTokens, outputTokens } = event.usage;
        reply.finishReason = event.finishReason.unified;
        reply.tokens = inputTokens.total ? inputTokens.total + (outputTokens.total ?? 0) : undefined;
      } else if (/^(text|reasoning)-/.test(event.type) && 'id' in event) {
        if (turn.record.activity) turn.show({ activity: null });
        hear(
          event.type.startsWith('text') ? 'assistant' : 'reasoning',
          event.id ?? '',
          delta,
          'providerMetadata' in event && event.providerMetadata,
        );
      }
    }
    const [said, ...more] = [...spoken].filter(([, entry]) => entry.kind === 'assistant');
    const written = said && calls.length + more.length === 0 && recoverCall(said[1].text, offered);
    if (written) {
      spoken.delete(said[0]);
      transcript.discard(said[1]);
      turn.reply = '';
      calls.push({ callId: newId('call'), ...written });
    }
  } finally {
    turn.show({ activity: null });
    for (const entry of spoken.values()) await transcript.save(entry);
  }
  reply.parts.push(...spoken.values());
  for (const { callId, name, json, metadata } of calls) {
    const input = parseInput(json);
    const card = await transcript.add({
      kind: 'tool',
      text: '',
      callId,
      name,
      input: input ?? {},
      status: 'pending',
      replay: { step, model, metadata },
    });
    if (!input) reply.malformed.add(card);
    reply.parts.push(card);
  }
  return reply;
}
