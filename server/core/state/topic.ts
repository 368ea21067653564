import { newId } from '../ids.ts';
import { type Dispose, Emitter } from './emitter.ts';

export interface TopicOptions {
  /** Called for each new subscriber, so that costly work runs only while someone looks. It may throw. */
  onSubscribe?: (scope: string | undefined) => Dispose | Promise<Dispose>;
  /** How many entries are kept for a subscriber that fell behind or reconnects. */
  backlog?: number;
}

const DEFAULT_BACKLOG = 1000;

/** A numbered log that subscribers follow. One that has fallen off its end starts afresh. */
export abstract class Topic<Update = unknown, Entry = unknown> {
  /** Positions from an earlier run of the server mean nothing in this one. */
  private readonly epoch = newId('log');
  private readonly appended = new Emitter<void>();
  private entries: Entry[] = [];
  private end = 0;

  constructor(private readonly options: TopicOptions = {}) {}

  /** Yields updates, each with the id to resume after it. */
  async *follow(
    scope: string | undefined,
    after: string | undefined,
    signal: AbortSignal,
  ): AsyncGenerator<[string, Update]> {
    const release = await this.options.onSubscribe?.(scope);
    let wake = (): void => {};
    const stopListening = this.appended.on(() => wake());
    signal.addEventListener('abort', () => wake(), { once: true });
    const [epoch, position] = after?.split(':') ?? [];
    let cursor = epoch === this.epoch ? Number(position) : Number.NaN;
    try {
      while (!signal.aborted) {
        const behind = this.end - cursor;
        if (behind === 0) {
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
          continue;
        }
        cursor = this.end;
        const canResume = behind > 0 && behind <= this.entries.length;
        const update = canResume ? this.summarise(this.entries.slice(-behind), scope) : this.startAfresh(scope);
        if (update) yield [`${this.epoch}:${cursor}`, update];
      }
    } finally {
      stopListening();
      release?.();
    }
  }

  protected append(entry: Entry): void {
    const backlog = this.options.backlog ?? DEFAULT_BACKLOG;
    this.end++;
    if (this.entries.push(entry) > backlog * 2) this.entries = this.entries.slice(-backlog);
    this.appended.emit();
  }

  protected abstract startAfresh(scope: string | undefined): Update;
  protected abstract summarise(entries: Entry[], scope: string | undefined): Update | undefined;
}
