import { type Core, renderForModel } from '../../../core/index.ts';
import type { EntryOf, StopReason } from '../../../protocol/agents/agents.ts';
import type { Delegate } from '../../../protocol/caller.ts';
import type { ToolProgress, ToolResult } from '../../../protocol/result.ts';
import { summariseInput } from '../../../protocol/tool-summary.ts';
import { clip, MAX_RESULT_CHARACTERS } from '../limits.ts';
import type { Conversations } from '../store/conversations.ts';
import type { ConversationRecord, TurnState } from '../store/record.ts';
import type { Transcript } from '../store/transcript.ts';

/** What carries out a turn: the built-in loop, or an ACP agent. */
export interface Engine {
  run(turn: Turn): Promise<StopReason>;
}

export interface TurnParts {
  core: Core;
  conversations: Conversations;
  record: ConversationRecord;
  state: TurnState;
  transcript: Transcript;
  signal: AbortSignal;
  /** Tells whoever waits for the turn. */
  report(event: ToolProgress): void;
}

/** One request and all that the agent does about it. */
export class Turn {
  readonly record: ConversationRecord;
  readonly state: TurnState;
  readonly transcript: Transcript;
  readonly signal: AbortSignal;
  readonly caller: Delegate;
  /** The agent's last words. */
  reply = '';
  /** Settles once the checkpoint is taken. No file may change before that. */
  ready: Promise<void> = Promise.resolve();
  /** The calls under way. */
  readonly cards = new Set<EntryOf<'tool'>>();

  constructor(private readonly parts: TurnParts) {
    this.record = parts.record;
    this.state = parts.state;
    this.transcript = parts.transcript;
    this.signal = parts.signal;
    this.caller = parts.conversations.callerOf(parts.record);
  }

  report(event: ToolProgress): void {
    this.parts.report(event);
  }

  show(fields: Partial<ConversationRecord> = {}): void {
    this.parts.conversations.show(this.record, fields);
  }

  save(fields: Partial<ConversationRecord> = {}): Promise<void> {
    return this.parts.conversations.save(this.record, fields);
  }

  /** Streams more of what the agent says or thinks. */
  say(entry: EntryOf<'assistant' | 'reasoning'>, text: string): void {
    this.transcript.extend(entry, text);
    if (entry.kind === 'reasoning') return;
    this.reply = entry.text;
    this.report({ output: text });
  }

  async notice(tone: EntryOf<'notice'>['tone'], text: string, detail?: string): Promise<void> {
    if (tone !== 'danger') this.report({ message: text });
    await this.transcript.add({ kind: 'notice', tone, text, detail });
  }

  /** Ends the turn short of its goal, and says why. */
  async pause(stopReason: StopReason, reason: string): Promise<StopReason> {
    await this.notice('warning', reason);
    this.reply = `${this.reply}\n\n${reason}`.trim();
    return stopReason;
  }

  async beginCall(card: EntryOf<'tool'>): Promise<void> {
    this.cards.add(card);
    this.report({ message: `${card.name} ${summariseInput(card.input)}`.trim() });
    await this.transcript.save(card, { status: 'running', at: Date.now() });
  }

  async endCall(
    card: EntryOf<'tool'>,
    status: EntryOf<'tool'>['status'],
    text: string,
    imageIds: number[] = [],
  ): Promise<void> {
    this.cards.delete(card);
    const durationMs = Date.now() - card.at;
    await this.transcript.save(card, { status, text: clip(text, MAX_RESULT_CHARACTERS), imageIds, durationMs });
  }

  async dropCall(card: EntryOf<'tool'>): Promise<void> {
    this.cards.delete(card);
    await this.transcript.remove(card);
  }

  /** Ends a call with what the registry returned for it. */
  async endCallWith(card: EntryOf<'tool'>, result: ToolResult): Promise<void> {
    const tool = this.parts.core.registry.find(card.name);
    if (!result.ok) return this.endCall(card, 'failed', `${result.error.code}: ${result.error.message}`);
    const content = tool ? renderForModel(tool, result.content, card.input) : [];
    const images = content.filter((part) => part.type === 'image');
    const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
    await this.endCall(card, 'done', text, await Promise.all(images.map((image) => this.transcript.addImage(image))));
  }
}
