import { afterTyping, betweenKeys, isTyping } from '../typing.ts';

/** While the user types, updates are gathered for this long, and then wait as long again at most for a key to pass. */
const TYPING_MS = 200;
/** A draw that takes longer, as on a slow machine, does not fit between keys. It waits this long for a pause. */
const FITTING_COST_MS = 8;
const PAUSE_PATIENCE_MS = 3000;
/** A long table or list is parsed whole each time it grows. Drawing then takes a fifth of the time at most. */
const REST_PER_COST = 4;
const MAX_REST_MS = 1000;

/** Chooses when a transcript's updates are drawn, so that keys do not wait for them. */
export class Pace {
  private beganAt: number | undefined;
  private endedAt = 0;
  private costMs = 0;

  schedule(draw: () => void): void {
    const begin = (): void => {
      this.beganAt = performance.now();
      draw();
    };
    const restMs = Math.max(isTyping() ? TYPING_MS : 0, Math.min(this.costMs * REST_PER_COST, MAX_REST_MS));
    const findGap = (): void => {
      if (!isTyping()) begin();
      else if (this.costMs > FITTING_COST_MS) afterTyping(begin, PAUSE_PATIENCE_MS);
      else betweenKeys(begin, TYPING_MS);
    };
    setTimeout(findGap, this.endedAt + restMs - performance.now());
  }

  noteDrawn(): void {
    if (this.beganAt === undefined) return;
    this.endedAt = performance.now();
    this.costMs = this.endedAt - this.beganAt;
    this.beganAt = undefined;
  }
}
