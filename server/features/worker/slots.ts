import { type Dispose, Emitter } from '../../core/index.ts';
import { waitFor } from '../process/index.ts';
import type { WorkerSettings } from './settings.ts';

/** Memory comes free without any event, so those who wait look again this often. */
const RECHECK_SECONDS = 2;

/** Decides when a worker may start: only so many run at once. */
export class Slots {
  private readonly freed = new Emitter<void>();
  private running = 0;

  constructor(private readonly settings: WorkerSettings) {}

  /** Waits for a slot, and resolves to what gives it back. */
  async take(signal: AbortSignal, onWait: (reason: string) => void): Promise<Dispose> {
    const claim = (): Dispose | undefined => {
      const obstacle = this.obstacle();
      if (obstacle) return void onWait(obstacle);
      this.running++;
      return () => {
        this.running--;
        this.freed.emit();
      };
    };
    for (;;) {
      const release = await waitFor(claim, [this.freed], RECHECK_SECONDS, signal);
      if (release) return release;
    }
  }

  private obstacle(): string | undefined {
    const { most, memoryMiB } = this.settings;
    if (this.running >= most.get()) return 'As many workers as allowed are running';
    const affordable = Math.floor(process.availableMemory() / 2 ** 20 / memoryMiB.get());
    return this.running >= Math.max(1, affordable) ? 'Memory is low' : undefined;
  }
}
