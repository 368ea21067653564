/** Timers take a 32-bit delay, and fire at once when given more. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** A time limit whose clock can be stopped. */
export class Deadline {
  private remainingMs: number;
  private startedAt = 0;
  private pauses = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    limitMs: number | null,
    private readonly onExpiry: () => void,
  ) {
    this.remainingMs = limitMs ?? Number.POSITIVE_INFINITY;
    this.start();
  }

  async pauseFor<Value>(wait: Promise<Value>): Promise<Value> {
    if (this.pauses++ === 0) {
      clearTimeout(this.timer);
      this.remainingMs -= performance.now() - this.startedAt;
    }
    try {
      return await wait;
    } finally {
      if (--this.pauses === 0) this.start();
    }
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.remainingMs = Number.POSITIVE_INFINITY;
  }

  private start(): void {
    this.startedAt = performance.now();
    if (this.remainingMs <= MAX_DELAY_MS) this.timer = setTimeout(this.onExpiry, Math.max(0, this.remainingMs));
  }
}
