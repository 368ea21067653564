import type { EntryOf } from '../../../protocol/agents/agents.ts';

const MAX_FAILED_STEPS = 5;
const MAX_REPEATS = 4;
const WINDOW = 10;

/** Notices an agent that is getting nowhere. */
export class StallWatch {
  private failedSteps = 0;
  private recent: Set<string>[] = [];

  /** Takes one step's finished calls, and returns the reason to pause, if there is one. */
  note(cards: EntryOf<'tool'>[]): string | undefined {
    this.failedSteps = cards.every(({ status }) => status !== 'done') ? this.failedSteps + 1 : 0;
    if (this.failedSteps >= MAX_FAILED_STEPS) {
      return `Paused after ${MAX_FAILED_STEPS} failed steps in a row. The last failure: ${cards.at(-1)?.text.slice(0, 300)}`;
    }
    const signatures = cards.map(({ name, input, text }) => JSON.stringify([name, input, text]));
    this.recent = [...this.recent.slice(1 - WINDOW), new Set(signatures)];
    const repeated = signatures.findIndex((each) => this.recent.filter((step) => step.has(each)).length >= MAX_REPEATS);
    return repeated < 0
      ? undefined
      : `Paused because ${cards[repeated]?.name} was repeated ${MAX_REPEATS} times with the same result.`;
  }
}
