import { isDeepStrictEqual } from 'node:util';
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { Dispose } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Engine } from '../host/engine.ts';
import { ignore, type SessionEvent } from '../tabs/live-page.ts';
import type { Pages } from '../tabs/pages.ts';
import type { Tabs } from '../tabs/tabs.ts';
import { closePort, type Fence, patternsOf } from './fences.ts';
import { Workers } from './workers.ts';

export interface PausedRequest {
  tabId: string;
  url: string;
  method: string;
  frameId: string;
  /**
   * A document for the tab itself, one for a frame in it, anything else that it asks for, or a request of a service or
   * shared worker that may be working for it. Each redirect is a request.
   */
  kind: 'page' | 'frame' | 'fetch' | 'worker';
}

/** False, or a rejection, fails the request with `ERR_BLOCKED_BY_CLIENT`. */
export type RequestGuard = (request: PausedRequest) => boolean | Promise<boolean>;

/** Scripts, styles and images go unpaused unless a fence says otherwise: a dev server sends hundreds for a page. */
const PATTERNS: Protocol.Fetch.RequestPattern[] = [
  { resourceType: 'Document' },
  { resourceType: 'XHR' },
  { resourceType: 'Fetch' },
];

/** Pauses requests for those who may veto them, and for HTTP authentication. */
export class Requests {
  private readonly guards = new Set<RequestGuard>();
  private readonly challenges = new Map<string, { cdp: CDPSession; requestId: string }[]>();
  private readonly fences = new Map<string, Fence>();
  /** When each tab's latest fence is in force. */
  private readonly fencing = new Map<string, Promise<unknown>>();
  private readonly workers = new WeakMap<Engine, Workers>();

  constructor(
    private readonly tabs: Tabs,
    private readonly pages: Pages,
  ) {
    tabs.changed.on(({ tab }) => tab.signIn || this.settle(tab.tabId, { response: 'CancelAuth' }));
    tabs.events.on(({ type, tabId }) => {
      if (type === 'closed') for (const each of [this.challenges, this.fences, this.fencing]) each.delete(tabId);
    });
  }

  guard(guard: RequestGuard): Dispose {
    this.guards.add(guard);
    return () => this.guards.delete(guard);
  }

  /** Puts up, changes or takes down a tab's fence, and resolves once that is in force. */
  async fence(tabId: string, fence: Fence | undefined): Promise<void> {
    if (!isDeepStrictEqual(this.fences.get(tabId), fence)) {
      if (fence) this.fences.set(tabId, fence);
      else this.fences.delete(tabId);
      const page = this.pages.live.get(tabId);
      if (!page) return;
      const applied = page.sessions().map(({ cdp }) => this.apply(cdp, fence));
      this.fencing.set(tabId, Promise.all([...applied, this.fenceWorkers(page.jar.engine)]));
    }
    await this.fencing.get(tabId);
  }

  follow({ page, cdp, parent }: SessionEvent): void {
    const { tabId } = page;
    void this.apply(cdp, this.fences.get(tabId));
    this.listen(cdp, ({ frameId, resourceType }) => [
      { tabId, kind: resourceType !== 'Document' ? 'fetch' : frameId === page.frameId ? 'page' : 'frame' },
    ]);
    if (!parent) {
      const { engine } = page.jar;
      void this.fenceWorkers(engine);
      page.signal.addEventListener('abort', () => void this.fenceWorkers(engine));
    }
    cdp.on('Fetch.authRequired', ({ requestId, authChallenge: { origin, realm } }) => {
      const asked = this.tabs.all.get(tabId)?.signIn;
      // One answer goes to one site: a second site's challenge must not receive it.
      if (asked && asked.origin !== origin) this.settle(tabId, { response: 'CancelAuth' });
      this.tabs.update(tabId, { signIn: { origin, realm } });
      this.challenges.set(tabId, [...(this.challenges.get(tabId) ?? []), { cdp, requestId }]);
      this.tabs.events.emit({ type: 'signIn', tabId });
    });
  }

  /** Answers the site that asks for a name and password. With none, the request goes on unauthenticated. */
  signIn(tabId: string, origin: string, account?: { username: string; password: string }): void {
    if (this.tabs.get(tabId).signIn?.origin !== origin)
      throw new ToolError('CONFLICT', `${origin} is not asking for a password in this tab. Reload the page.`);
    this.settle(tabId, account ? { response: 'ProvideCredentials', ...account } : { response: 'CancelAuth' });
    this.tabs.update(tabId, { signIn: null });
  }

  private async apply(cdp: CDPSession, fence: Fence | undefined): Promise<void> {
    const patterns = [...PATTERNS, ...(fence ? patternsOf(fence) : [])];
    void closePort(cdp, fence?.closedPort);
    await cdp.send('Fetch.enable', { patterns, handleAuthRequests: true }).catch(ignore);
  }

  private fenceWorkers(engine: Engine): Promise<void> {
    const workers =
      this.workers.get(engine) ??
      new Workers(engine, (cdp, tabIdsOf) =>
        this.listen(cdp, ({ frameId }) => tabIdsOf(frameId).map((tabId) => ({ tabId, kind: 'worker' }))),
      );
    this.workers.set(engine, workers);
    return workers.holdTo(
      [...this.pages.live.values()].flatMap(({ tabId, jar, contextId }) => {
        const fence = this.fences.get(tabId);
        return fence && jar.engine === engine ? { tabId, contextId, fence } : [];
      }),
    );
  }

  /** Puts each paused request to the guards, once for every tab that it may be for. */
  private listen(
    cdp: CDPSession,
    sourcesOf: (event: Protocol.Fetch.RequestPausedEvent) => Pick<PausedRequest, 'tabId' | 'kind'>[],
  ): void {
    cdp.on('Fetch.requestPaused', async (event) => {
      const {
        requestId,
        request: { url, method },
        frameId,
      } = event;
      const requests = sourcesOf(event).map((source) => ({ ...source, url, method, frameId }));
      const passes = await this.allows(requests).catch(() => false);
      if (passes) cdp.send('Fetch.continueRequest', { requestId }).catch(ignore);
      else cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }).catch(ignore);
    });
  }

  private async allows(requests: PausedRequest[]): Promise<boolean> {
    for (const request of requests) for (const guard of this.guards) if (!(await guard(request))) return false;
    return true;
  }

  private settle(tabId: string, authChallengeResponse: Protocol.Fetch.AuthChallengeResponse): void {
    for (const { cdp, requestId } of this.challenges.get(tabId) ?? [])
      cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
    this.challenges.delete(tabId);
  }
}
