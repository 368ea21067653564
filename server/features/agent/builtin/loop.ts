import type { Setting } from '../../../core/index.ts';
import type { EntryOf, StopReason } from '../../../protocol/agents/agents.ts';
import { messageOf } from '../../../protocol/result.ts';
import { ModelError } from '../../model/index.ts';
import type { Engine, Turn } from '../turns/turn.ts';
import { Actions } from './actions.ts';
import type { Exchange } from './history.ts';
import { type Reply, receiveReply } from './reply.ts';
import { StallWatch } from './stall.ts';
import { type BuiltInParts, ContextWindow } from './window.ts';

/** How often a request that was refused as too long is made smaller and sent again. */
const MAX_SHRINKS = 3;

/** The calls of unknown outcome in this turn that no successful call has followed. */
function uncheckedCalls(history: Exchange[], turnSeq: number): EntryOf<'tool'>[] {
  const cards = history
    .flatMap((each) => ('parts' in each && each.seq > turnSeq ? each.parts : []))
    .filter((part) => part.kind === 'tool');
  return cards
    .slice(cards.findLastIndex(({ status }) => status === 'done') + 1)
    .filter(({ status }) => status === 'unknown');
}

/** The built-in agent: it asks the model, runs the calls in its reply, and asks again. */
export class BuiltInEngine implements Engine {
  constructor(
    private readonly parts: BuiltInParts,
    private readonly stepLimit: Setting<number>,
  ) {}

  async run(turn: Turn): Promise<StopReason> {
    const window = await ContextWindow.open(this.parts, turn.record, turn.transcript, turn.signal);
    const actions = new Actions(this.parts.core, turn, window.toolbox, uncheckedCalls(window.history, turn.state.seq));
    const watch = new StallWatch();
    const limit = turn.record.stepLimit ?? this.stepLimit.get();
    let mayCompact = true;
    for (let step = 0; step < limit; step++) {
      await window.request();
      if (mayCompact && window.isFull) mayCompact = await this.makeRoom(turn, window);
      const { parts, malformed, finishReason, tokens } = await this.ask(turn, window);
      window.measure(tokens);
      turn.state.tokens += tokens ?? window.usedTokens;
      if (parts[0]) window.history.push({ seq: parts[0].replay?.step ?? parts[0].seq, parts });

      const cards = parts.filter((part) => part.kind === 'tool');
      if (cards.length === 0)
        return this.conclude(turn, finishReason, parts.some(({ kind }) => kind === 'assistant') || step > 0);
      await actions.run(cards, malformed);
      if (actions.question) {
        await turn.transcript.add({ kind: 'question', ...actions.question });
        turn.show({ question: actions.question.text });
        turn.reply = [actions.question.text, ...actions.question.options.map((option) => `- ${option}`)].join('\n');
        return 'question';
      }
      const stall = watch.note(cards);
      if (stall) return turn.pause('stalled', stall);
    }
    return turn.pause('max_steps', `Paused at the limit of ${limit} steps.`);
  }

  private async conclude(
    turn: Turn,
    finishReason: Reply['finishReason'],
    hasSpokenOrActed: boolean,
  ): Promise<StopReason> {
    if (finishReason === 'length')
      return turn.pause('max_tokens', "The reply was cut off at the model's output limit.");
    if (finishReason === 'content-filter') return turn.pause('refusal', 'The provider withheld the reply.');
    return hasSpokenOrActed ? 'end_turn' : turn.pause('stalled', 'The model sent an empty reply.');
  }

  /** Resolves to whether compacting is worth trying again in this turn. */
  private async makeRoom(turn: Turn, window: ContextWindow): Promise<boolean> {
    try {
      await window.compact();
      return true;
    } catch (error) {
      turn.signal.throwIfAborted();
      await turn.notice('warning', `The conversation could not be compacted, and is unchanged. ${messageOf(error)}`);
      return false;
    }
  }

  private async ask(turn: Turn, window: ContextWindow): Promise<Reply> {
    for (let shrinks = 0; ; ) {
      const request = await window.request();
      const offered = request.tools.map(({ name }) => name);
      try {
        return await receiveReply(
          turn,
          window.model,
          this.parts.models.chat(window.model, request, window.origin),
          offered,
        );
      } catch (error) {
        const kind = error instanceof ModelError && error.kind;
        const hasImages = request.prompt.some(
          ({ content }) => Array.isArray(content) && content.some(({ type }) => type === 'file'),
        );
        if (kind === 'images' && hasImages) {
          window.seesImages = false;
          await turn.notice('info', 'This model does not take images, so they are left out.');
        } else if (kind === 'context' && shrinks++ < MAX_SHRINKS) {
          await window.shrink();
          await this.makeRoom(turn, window);
        } else throw error;
      }
    }
  }
}
