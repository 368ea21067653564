import { setTimeout as delay } from 'node:timers/promises';
import { Emitter } from '../../../core/index.ts';
import type { FileChange } from '../../../protocol/files/watcher.ts';
import { ToolError } from '../../../protocol/result.ts';
import { abortable } from '../waiting.ts';
import type { Connection } from './connection.ts';

/** A folder with several workspaces has a run of cargo for each, and they begin within this time of each other. */
const SPREAD_MS = 100;
const INPUT = /(\.rs|\.toml|Cargo\.lock|rust-project\.json)$/;
const OUTPUT = /^(?!(.*\/)?src\/)(.*\/)?target(\/|$)/;

interface Status {
  health: 'ok' | 'warning' | 'error';
  quiescent: boolean;
  message?: string | null;
}

/**
 * While it loads a project, rust-analyzer answers everything with nothing. Most errors it leaves to `cargo check`,
 * which ends later still. This follows both, so that a question can wait for them.
 */
export class RustAnalyzer {
  private status: Status = { health: 'ok', quiescent: false };
  private readonly changed = new Emitter<void>();
  private readonly running = new Set<string>();
  /** Whether a run has been asked for, and has not begun yet. */
  private isAsked = false;
  /** Whether the files have changed since the last run was asked for. */
  private isStale = true;
  private begunAt = 0;
  private loads = 0;

  constructor(private readonly connection: Connection) {
    connection.rpc.onNotification('experimental/serverStatus', (status: Status) => {
      this.status = status;
      // Loading the project anew drops a run, begun or not.
      if (!status.quiescent) Object.assign(this, { isStale: true, isAsked: false, loads: this.loads + 1 });
      this.changed.emit();
    });
    connection.rpc.onUnhandledProgress(({ token, value }) => {
      if (!String(token).includes('flycheck')) return;
      if (value.kind === 'begin') {
        this.running.add(String(token));
        this.isAsked = false;
        this.begunAt = performance.now();
      } else if (value.kind === 'end') {
        this.running.delete(String(token));
      }
      this.changed.emit();
    });
  }

  /** The changes that it should hear of. What cargo writes would have it load the project anew, and so run cargo again. */
  sift(changes: readonly FileChange[]): FileChange[] {
    const kept = changes.filter(({ path, type }) => !OUTPUT.test(path) && (type === 'deleted' || INPUT.test(path)));
    this.isStale ||= kept.length > 0;
    return kept;
  }

  /** Resolves once the project is loaded, or has failed to load. */
  loaded(signal: AbortSignal): Promise<void> {
    return this.until(() => this.status.quiescent, signal);
  }

  /** The answer of `ask` after a check, and with no reload of the project in between, which would have emptied it. */
  async whenChecked<Value>(signal: AbortSignal, ask: () => Promise<Value>): Promise<Value> {
    for (;;) {
      await this.checked(signal);
      const { loads } = this;
      const answer = await ask();
      if (loads === this.loads) return answer;
    }
  }

  /**
   * Resolves once `cargo check` has been through the files as they are on disk. A run that is cut short ends like any
   * other, so only this starts them, and never while one is under way.
   */
  private async checked(signal: AbortSignal): Promise<void> {
    const hasFailed = (): boolean => this.status.quiescent && this.status.health === 'error';
    const isAtRest = (): boolean => this.status.quiescent && !this.isAsked && this.running.size === 0;
    do {
      if (isAtRest() && this.isStale) {
        this.isStale = false;
        this.isAsked = true;
        this.connection.notify('rust-analyzer/runFlycheck', { textDocument: null });
      }
      await this.until(() => isAtRest() || hasFailed(), signal);
      const rest = this.begunAt + SPREAD_MS - performance.now();
      if (rest > 0) await delay(rest, undefined, { signal });
      if (hasFailed()) throw this.failure();
    } while (!isAtRest() || this.isStale);
    // What a run found, and whether it failed, is sent just after its end, and so before this is answered.
    await this.connection.request('$/ping', {}, signal).catch(() => signal.throwIfAborted());
    if (!this.status.message?.includes('cargo check failed')) return;
    this.isStale = true;
    throw this.failure();
  }

  private failure(): ToolError {
    return new ToolError('TOOL_FAILED', `rust-analyzer: ${this.status.message?.replace(/\s+/g, ' ').slice(0, 600)}`);
  }

  private async until(isTrue: () => boolean, signal: AbortSignal): Promise<void> {
    let stop = (): void => {};
    const reached = new Promise<void>((resolve) => {
      stop = this.changed.on(() => isTrue() && resolve());
      if (isTrue()) resolve();
    });
    await abortable(reached, signal, this.connection.ended).finally(stop);
  }
}
