import { LRUCache } from 'lru-cache';
import { Emitter, newId } from '../../core/index.ts';
import type { CallOptions } from '../../core/tools/registry.ts';
import type { ToolProgress, ToolResult } from '../../protocol/result.ts';

/** Names one call of one page. `epoch` is the run of the server that the page first sent it to. */
export interface CallKey {
  epoch: string;
  page: string;
  sequence: number;
}

export interface ResumableCall {
  key: CallKey;
  controller: AbortController;
  progress: Emitter<ToolProgress>;
  result: Promise<ToolResult>;
}

const KEPT_RESULTS = 1000;
const KEPT_PAGES = 1000;

function idOf({ page, sequence }: CallKey): string {
  return `${page}:${sequence}`;
}

/** Calls that outlive their connection, so that one resent after a reconnect is joined and never runs twice. */
export class ResumableCalls {
  readonly epoch = newId('run');
  private readonly running = new Map<string, ResumableCall>();
  private readonly forgottenUpTo = new LRUCache<string, number>({ max: KEPT_PAGES });
  private readonly finished = new LRUCache<string, ResumableCall>({
    max: KEPT_RESULTS,
    dispose: ({ key }) =>
      this.forgottenUpTo.set(key.page, Math.max(key.sequence, this.forgottenUpTo.get(key.page) ?? 0)),
  });

  /** Undefined when the call may have run already and its result is no longer known. */
  join(key: CallKey, start: (options: CallOptions) => Promise<ToolResult>): ResumableCall | undefined {
    const id = idOf(key);
    const known = this.running.get(id) ?? this.finished.get(id);
    if (known) return known;
    if (key.epoch !== this.epoch || key.sequence <= (this.forgottenUpTo.get(key.page) ?? -1)) return undefined;
    const controller = new AbortController();
    const progress = new Emitter<ToolProgress>();
    // Started a turn later, so that the caller is listening before the first progress event.
    const result = Promise.resolve().then(() =>
      start({ signal: controller.signal, onProgress: (event) => progress.emit(event) }),
    );
    const call = { key, controller, progress, result };
    this.running.set(id, call);
    void result.then(() => {
      this.running.delete(id);
      this.finished.set(id, call);
    });
    return call;
  }

  cancel(key: CallKey): void {
    this.running.get(idOf(key))?.controller.abort();
  }
}
