import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { type Core, isReadOnly } from '../../../core/index.ts';
import type { EntryOf } from '../../../protocol/agents/agents.ts';
import { messageOf, ToolError, type ToolProgress } from '../../../protocol/result.ts';
import { MAX_RESULT_CHARACTERS } from '../limits.ts';
import type { Turn } from '../turns/turn.ts';
import { isOwnTool, OWN_TOOLS, type OwnToolName } from './own-tools.ts';
import type { Toolbox } from './toolbox.ts';

type Card = EntryOf<'tool'>;

const PARALLEL_READS = 8;

/** Runs the calls of one turn's replies. Each is stored before it runs, and its result after. */
export class Actions {
  question: { text: string; options: string[] } | undefined;

  constructor(
    private readonly core: Core,
    private readonly turn: Turn,
    private readonly toolbox: Toolbox,
    /** Calls of unknown outcome after which the agent has not yet looked at anything. */
    private unchecked: Card[],
  ) {}

  /** Neighbouring reads run together. Anything with an effect runs alone, in the order given. */
  async run(cards: Card[], malformed: Set<Card>): Promise<void> {
    // A check counts only once the model has read its result, so not within the same reply.
    const { unchecked } = this;
    let reads: Promise<void>[] = [];
    for (const card of cards) {
      const isRead = this.isRead(card);
      if (!isRead || reads.length === PARALLEL_READS) {
        await Promise.all(reads);
        reads = [];
      }
      const refusal = this.refusalOf(card, malformed, unchecked);
      const running = refusal ? this.turn.endCall(card, 'failed', refusal) : this.call(card);
      if (isRead) {
        running.catch(() => {});
        reads.push(running);
      } else await running;
    }
    await Promise.all(reads);
  }

  private isRead({ name }: Card): boolean {
    const tool = this.toolbox.usable.get(name);
    return tool !== undefined && isReadOnly(tool);
  }

  private refusalOf(card: Card, malformed: Set<Card>, unchecked: Card[]): string | undefined {
    const { name, input } = card;
    if (this.question) return 'Not run: you asked the user a question first.';
    if (!isOwnTool(name) && !this.toolbox.has(name)) {
      return this.core.registry.find(name)
        ? `PERMISSION_DENIED: ${name} is not available to you.`
        : `UNKNOWN_TOOL: There is no tool "${name}". Use one of those offered.`;
    }
    if (malformed.has(card))
      return 'VALIDATION_ERROR: The arguments were not a complete JSON object. Send them again; split very long ones.';
    if (unchecked.some((each) => each.name === name && isDeepStrictEqual(each.input, input))) {
      return 'CONFLICT: Not run: the same call was cut off earlier, and may have taken effect. Check the present state first.';
    }
    return undefined;
  }

  private async call(card: Card): Promise<void> {
    const { turn } = this;
    const { name } = card;
    if (isOwnTool(name))
      return this.callOwn(card, async () => turn.endCall(card, 'done', await this.applyOwn(name, card.input)));
    if (!this.isRead(card)) await turn.ready;
    turn.signal.throwIfAborted();
    await turn.beginCall(card);
    const { abilities, usable } = this.toolbox;
    const ability = abilities.get(name);
    if (ability) {
      await this.callOwn(card, () => ability.run(ability.input.parse(card.input), { turn, card, usable }));
      return turn.signal.throwIfAborted();
    }
    let request = '';
    let awaited: string | undefined;
    const onStop = (): void => {
      if (this.core.permissions.requests.get(request)) awaited = 'leave';
      else if (turn.record.activity && !this.isRead(card)) awaited = 'another agent';
    };
    turn.signal.addEventListener('abort', onStop);
    const onProgress = ({ output, waitingFor }: ToolProgress): void => {
      request = waitingFor ?? request;
      if (output && card.text.length < MAX_RESULT_CHARACTERS)
        turn.transcript.extend(card, output.slice(0, MAX_RESULT_CHARACTERS));
    };
    const result = await this.core.registry.call(turn.caller, card.name, card.input, {
      signal: turn.signal,
      onProgress,
    });
    turn.signal.removeEventListener('abort', onStop);
    if (awaited)
      await turn.endCall(card, 'failed', `Stopped while it waited for ${awaited}. What it asked for was not done.`);
    if (!result.ok) {
      turn.signal.throwIfAborted();
      if (result.error.code === 'SHUTTING_DOWN') throw new ToolError(result.error.code, result.error.message);
    }
    // A file that turns out to be missing is a check too.
    if (result.ok || result.error.code === 'NOT_FOUND') this.unchecked = [];
    await turn.endCallWith(card, result);
  }

  private async callOwn(card: Card, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      await this.turn.endCall(
        card,
        'failed',
        `VALIDATION_ERROR: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`,
      );
    }
  }

  private async applyOwn(name: OwnToolName, input: unknown): Promise<string> {
    if (name === 'ask_user') {
      const { question, options = [] } = OWN_TOOLS[name].input.parse(input);
      this.question = { text: question, options };
      return "Asked. The user's next message is the answer.";
    }
    if (name === 'update_plan') {
      await this.turn.save({ plan: OWN_TOOLS[name].input.parse(input).steps });
      return 'The plan is shown.';
    }
    const { names } = OWN_TOOLS[name].input.parse(input);
    const unknown = names.filter((each) => !this.toolbox.has(each));
    if (unknown.length > 0) throw new Error(`There is no ${unknown.join(' or ')}. Choose from the list in load_tools.`);
    await this.turn.save({ loadedTools: [...new Set([...this.turn.record.loadedTools, ...names])] });
    return `You can now call ${names.join(', ')}.`;
  }
}
