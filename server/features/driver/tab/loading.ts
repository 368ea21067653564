import type { CDPSession } from 'puppeteer-core';
import { Emitter } from '../../../core/index.ts';

type Phase = 'requested' | 'started' | 'committed' | 'parsed' | 'code';

export interface Load {
  phase: Phase;
  /** When the load began, and when it reached this phase. */
  startedAt: number;
  phaseAt: number;
  url?: string;
}

/** How long each phase is waited for. A page can cancel a navigation that it has only requested, and say nothing. */
const PATIENCE_MS: Record<Phase, number> = {
  requested: 1000,
  started: 15_000,
  committed: 8000,
  parsed: 1500,
  code: 3000,
};
const FRAME_PATIENCE_MS = 2000;

/** The frames, scripts and style sheets that a page is loading: what the shim inside it cannot see. */
export class Loading {
  readonly changed = new Emitter<void>();
  /** When a load last ended. */
  endedAt = 0;
  /** By frame id, or for code, by request id. */
  private readonly loads = new Map<string, Load>();

  constructor(private readonly mainFrameId: string) {}

  get main(): Load | undefined {
    return this.loads.get(this.mainFrameId);
  }

  follow(cdp: CDPSession, isMain: boolean): void {
    cdp.on(
      'Page.frameRequestedNavigation',
      ({ frameId, disposition }) => disposition === 'currentTab' && this.enter(frameId, 'requested'),
    );
    cdp.on(
      'Page.frameStartedLoading',
      ({ frameId }) => this.loads.get(frameId)?.phase === 'started' || this.enter(frameId, 'started'),
    );
    cdp.on('Page.frameStartedNavigating', ({ frameId, url }) => this.enter(frameId, 'started', url));
    cdp.on('Page.frameNavigated', ({ frame, type }) => {
      if (!frame.parentId) for (const [id, { phase }] of this.loads) if (phase === 'code') this.loads.delete(id);
      if (type === 'BackForwardCacheRestore') this.end(frame.id);
      else this.advance(frame.id, 'committed');
    });
    cdp.on('Page.navigatedWithinDocument', ({ frameId, navigationType }) => {
      if (navigationType !== 'historyApi' && this.loads.get(frameId)?.phase === 'requested') this.end(frameId);
    });
    cdp.on(
      'Page.domContentEventFired',
      () => isMain && this.main?.phase === 'committed' && this.advance(this.mainFrameId, 'parsed'),
    );
    // The end of one load can be reported after the page has asked for the next.
    cdp.on(
      'Page.frameStoppedLoading',
      ({ frameId }) => this.loads.get(frameId)?.phase === 'requested' || this.end(frameId),
    );
    cdp.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.end(frameId));
    cdp.on('Network.requestWillBeSent', ({ requestId, type, request: { url }, loaderId }) => {
      // A worker's script has no loader, and ends in the worker's own session.
      if (loaderId && (type === 'Script' || type === 'Stylesheet')) this.enter(requestId, 'code', url);
    });
    for (const event of ['Network.loadingFinished', 'Network.loadingFailed'] as const) {
      cdp.on(event, ({ requestId }) => this.end(requestId));
    }
  }

  /** For a navigation that the driver starts, which Chromium reports only later. */
  expect(): void {
    this.enter(this.mainFrameId, 'requested');
  }

  /** Waits for the loads that began at or after `since`, and resolves to those that outlasted their time. */
  async finish(since: number): Promise<Load[]> {
    for (;;) {
      const loads = [...this.loads].filter(([, { startedAt }]) => startedAt >= since);
      const dueAt = Math.max(...loads.map(([id, load]) => this.dueAt(id, load)));
      if (dueAt <= performance.now()) return loads.flatMap(([, load]) => (load.phase === 'requested' ? [] : load));
      await this.nextChange(dueAt - performance.now());
    }
  }

  nextChange(boundMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        stop();
        resolve();
      };
      const timer = setTimeout(wake, boundMs);
      const stop = this.changed.on(wake);
    });
  }

  private dueAt(id: string, { phase, phaseAt, startedAt }: Load): number {
    if (id === this.mainFrameId) return phaseAt + PATIENCE_MS[phase];
    return startedAt + (phase === 'code' || phase === 'requested' ? PATIENCE_MS[phase] : FRAME_PATIENCE_MS);
  }

  private enter(id: string, phase: Phase, url?: string): void {
    const now = performance.now();
    this.loads.set(id, { phase, startedAt: now, phaseAt: now, url });
    this.changed.emit();
  }

  private advance(id: string, phase: Phase): void {
    const load = this.loads.get(id);
    if (load) this.loads.set(id, { ...load, phase, phaseAt: performance.now() });
    this.changed.emit();
  }

  private end(id: string): void {
    if (!this.loads.delete(id)) return;
    this.endedAt = performance.now();
    this.changed.emit();
  }
}
