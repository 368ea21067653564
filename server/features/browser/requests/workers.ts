import type { CDPSession, Protocol } from 'puppeteer-core';
import type { Engine } from '../host/engine.ts';
import { ignore } from '../tabs/live-page.ts';
import { closePort, type Fence, patternsOf } from './fences.ts';

const FILTER = [{ type: 'service_worker' }, { type: 'shared_worker' }];
/** A worker that is busy or stopped must not hold up a tab. The browser applies the patterns without it. */
const BUSY_MS = 1000;
/** Matches no request. No patterns at all would match every one. */
const NOTHING = [{ urlPattern: 'about:' }];

export interface FencedTab {
  tabId: string;
  /** The browser context of its page. */
  contextId: string | undefined;
  fence: Fence;
}

interface Worker {
  cdp: CDPSession;
  info: Protocol.Target.TargetInfo;
}

type Listen = (cdp: CDPSession, tabIdsOf: (frameId: string) => string[]) => void;

/**
 * Service and shared workers make requests for their tabs, past those tabs' sessions. They belong to no one tab, so
 * each is held to the fences of all tabs in its cookie jar. A service worker never rests while it is attached to, so
 * that lasts only as long as there is a fence.
 */
export class Workers {
  private tabs: FencedTab[] = [];
  private watcher: Promise<CDPSession | undefined> | undefined;
  private interceptsAll = false;
  /** By target id, which is also the frame id of its requests. */
  private readonly workers = new Map<string, Worker>();

  constructor(
    private readonly engine: Engine,
    private readonly listen: Listen,
  ) {}

  /** Resolves once the running workers, and any that start later, are held to these fences. */
  async holdTo(tabs: FencedTab[]): Promise<void> {
    this.tabs = tabs;
    if (tabs.length === 0) return this.stop();
    // The desktop app has no session for the browser as a whole.
    this.watcher ??= this.start().catch(ignore);
    await this.watcher;
    await Promise.all([this.holdShared(), ...[...this.workers.values()].map((worker) => this.hold(worker))]);
  }

  private async start(): Promise<CDPSession | undefined> {
    const { sessionId } = await this.engine.cdp.send('Target.attachToBrowserTarget');
    const watcher = this.engine.cdp.session(sessionId);
    if (!watcher) return undefined;
    watcher.on('Target.attachedToTarget', (event) => void this.adopt(event));
    watcher.on('Target.detachedFromTarget', ({ sessionId }) => {
      for (const [id, { cdp }] of this.workers) if (cdp.id() === sessionId) this.workers.delete(id);
      void this.holdShared();
    });
    this.listen(watcher, (frameId) => this.tabsOf(this.workers.get(frameId)).map(({ tabId }) => tabId));
    const request = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: FILTER };
    await watcher.send('Target.setAutoAttach', request);
    return watcher;
  }

  private async stop(): Promise<void> {
    const { watcher } = this;
    this.watcher = undefined;
    this.interceptsAll = false;
    this.workers.clear();
    await (await watcher)?.detach().catch(ignore);
  }

  private async adopt({ sessionId, targetInfo: info }: Protocol.Target.AttachedToTargetEvent): Promise<void> {
    const cdp = this.engine.cdp.session(sessionId);
    if (!cdp) return;
    const worker = { cdp, info };
    this.workers.set(info.targetId, worker);
    this.listen(cdp, () => this.tabsOf(worker).map(({ tabId }) => tabId));
    const run = (): void => void cdp.send('Runtime.runIfWaitingForDebugger').catch(ignore);
    // A worker that starts again keeps its session, and waits as a new one does.
    cdp.on('Inspector.targetReloadedAfterCrash', run);
    cdp.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }).catch(ignore);
    void this.hold(worker);
    await this.holdShared();
    run();
  }

  private tabsOf(worker: Worker | undefined): FencedTab[] {
    return worker ? this.tabs.filter(({ contextId }) => contextId === worker.info.browserContextId) : [];
  }

  private patternsFor(workers: Worker[]): Protocol.Fetch.RequestPattern[] {
    const patterns = workers.flatMap((worker) => this.tabsOf(worker)).flatMap(({ fence }) => patternsOf(fence));
    return patterns.length > 0 ? patterns : NOTHING;
  }

  private async hold(worker: Worker): Promise<void> {
    const { cdp } = worker;
    void closePort(cdp, this.tabsOf(worker)[0]?.fence.closedPort);
    await cdp.send('Fetch.enable', { patterns: this.patternsFor([worker]) }, { timeout: BUSY_MS }).catch(ignore);
  }

  /**
   * A shared worker's route to the network is fixed before its own session can be set up, so only the browser as a
   * whole can be sure to pause its requests. That pauses every tab's too, so it is done only while such a worker lives.
   */
  private async holdShared(): Promise<void> {
    this.interceptsAll ||= this.tabs.some(({ fence }) => fence.pausesAll);
    const watcher = this.interceptsAll ? await this.watcher : undefined;
    const shared = [...this.workers.values()].filter(({ info }) => info.type === 'shared_worker');
    await watcher?.send('Fetch.enable', { patterns: this.patternsFor(shared) }).catch(ignore);
  }
}
