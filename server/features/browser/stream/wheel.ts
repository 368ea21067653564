import type { PaneMessage } from '../../../protocol/browser/browser-stream.ts';

type Turn = Extract<PaneMessage, { type: 'wheel' }>;

/** One for the frame that is being drawn, and one for the next. */
const MAX_UNHANDLED = 2;

/** Gives a page the wheel's turns no faster than it takes them. Those that must wait are added up into one. */
export class Wheel {
  private unhandled = 0;
  private waiting: Turn | undefined;

  constructor(private readonly deliver: (turn: Turn) => Promise<unknown>) {}

  turn(turn: Turn): void {
    if (this.waiting?.modifiers !== turn.modifiers) this.flush();
    const { deltaX = 0, deltaY = 0 } = this.waiting ?? {};
    this.waiting = { ...turn, deltaX: deltaX + turn.deltaX, deltaY: deltaY + turn.deltaY };
    if (this.unhandled < MAX_UNHANDLED) this.flush();
  }

  /** Delivers what waits, so that other input does not overtake it. */
  flush(): void {
    const { waiting } = this;
    if (!waiting) return;
    this.waiting = undefined;
    this.unhandled++;
    void this.deliver(waiting).then(() => --this.unhandled < MAX_UNHANDLED && this.flush());
  }
}
