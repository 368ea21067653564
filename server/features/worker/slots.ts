import { type Dispose, Emitter } from '../../core/index.ts';
import { waitFor } from '../process/index.ts';
import type { WorkerSettings } from './settings.ts';

/** Memory comes free without any event, so those who wait look again this often. */
const RECHECK_SECONDS = 2;

/** Decides when a worker may start: only so many at once, and one writer in each working tree. */
export class Slots {
  private readonly freed = new Emitter<void>();
  private readonly writers = new Set<string>();
  private running = 0;

  constructor(private readonly settings: WorkerSettings) {}

  /** Waits for a slot, and resolves to what gives it back. `writesTo` is the project that the worker may change. */
  async take(writesTo: string | undefined, signal: AbortSignal, onWait: (reason: string) => void): Promise<Dispose> {
    const claim = (): Dispose | undefined => {
      const obstacle = this.obstacleFor(writesTo);
      if (obstacle) return void onWait(obstacle);
      this.running++;
      if (writesTo) this.writers.add(writesTo);
      return () => {
        this.running--;
        if (writesTo) this.writers.delete(writesTo);
        this.freed.emit();
      };
    };
    for (;;) {
      const release = await waitFor(claim, [this.freed], RECHECK_SECONDS, signal);
      if (release) return release;
    }
  }

  private obstacleFor(writesTo: string | undefined): string | undefined {
    const { most, memoryMiB } = this.settings;
    if (writesTo && this.writers.has(writesTo)) return 'Another worker is changing files';
    if (this.running >= most.get()) return 'As many workers as allowed are running';
    const affordable = Math.floor(process.availableMemory() / 2 ** 20 / memoryMiB.get());
    return this.running >= Math.max(1, affordable) ? 'Memory is low' : undefined;
  }
}
