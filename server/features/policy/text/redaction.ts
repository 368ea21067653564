import { createHmac, randomBytes } from 'node:crypto';
import type { ModelEvent } from '../../model/index.ts';
import type { Span } from './detectors.ts';

const PREFIX = 'berth-redacted-';
const DIGITS = 12;
const WHOLE = new RegExp(`${PREFIX}[\\da-f]{${DIGITS}}`, 'g');
/** A model may shorten one, or change its case. */
export const PLACEHOLDER = new RegExp(`${PREFIX}[\\da-f]{4}`, 'i');

/** A value gets the same placeholder each time, which keeps providers' caches warm; the key keeps it from being guessed. */
const KEY = randomBytes(32);

/** How much of the end of `text` could be the start of a placeholder. */
function heldBack(text: string): number {
  for (let length = Math.min(text.length, PREFIX.length + DIGITS - 1); length > 0; length--) {
    const end = text.slice(-length);
    if (PREFIX.startsWith(end.slice(0, PREFIX.length)) && /^[\da-f]*$/.test(end.slice(PREFIX.length))) return length;
  }
  return 0;
}

/** What was taken out of one call. */
export class Redaction {
  private readonly originals = new Map<string, string>();

  get isEmpty(): boolean {
    return this.originals.size === 0;
  }

  /** Spans that overlap become one placeholder. */
  apply(text: string, spans: readonly Span[]): string {
    const merged: Span[] = [];
    for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
      const last = merged.at(-1);
      if (last && start < last[1]) last[1] = Math.max(last[1], end);
      else merged.push([start, end]);
    }
    const parts = merged.map(([start, end], index) => {
      const original = text.slice(start, end);
      const placeholder = PREFIX + createHmac('sha256', KEY).update(original).digest('hex').slice(0, DIGITS);
      this.originals.set(placeholder, original);
      return text.slice(merged[index - 1]?.[1] ?? 0, start) + placeholder;
    });
    return parts.join('') + text.slice(merged.at(-1)?.[1] ?? 0);
  }

  /** Puts the originals back into a reply, for a caller that sent them and may write the reply to a file itself. */
  async *restore(events: AsyncIterable<ModelEvent>, isTextJson: boolean): AsyncGenerator<ModelEvent> {
    const waiting = new Map<string, string>();
    for await (const event of events) {
      if (event.type === 'text-delta') {
        const text = (waiting.get(event.id) ?? '') + event.delta;
        const ready = text.length - heldBack(text.replace(WHOLE, (whole) => ' '.repeat(whole.length)));
        waiting.set(event.id, text.slice(ready));
        if (ready > 0) yield { ...event, delta: this.undo(text.slice(0, ready), isTextJson) };
        continue;
      }
      if (event.type === 'text-end' || event.type === 'finish') {
        for (const [id, delta] of waiting) if (delta) yield { type: 'text-delta', id, delta };
        waiting.clear();
      }
      // A tool call's arguments come whole with the call, so their pieces are left out.
      if (event.type === 'tool-call') yield { ...event, input: this.undo(event.input, true) };
      else if (!event.type.startsWith('tool-input-')) yield event;
    }
  }

  private undo(text: string, isJson: boolean): string {
    return text.replace(WHOLE, (placeholder) => {
      const original = this.originals.get(placeholder) ?? placeholder;
      return isJson ? JSON.stringify(original).slice(1, -1) : original;
    });
  }
}
