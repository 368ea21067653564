import type { CDPSession, Protocol } from 'puppeteer-core';
import type { Dispose } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { ignore, type SessionEvent } from './live-page.ts';
import type { Tabs } from './tabs.ts';

export interface PausedRequest {
  tabId: string;
  url: string;
  method: string;
  frameId: string;
  /** A document for the tab itself, one for a frame in it, or a script's `fetch` or XHR. Each redirect is a request. */
  kind: 'page' | 'frame' | 'fetch';
}

/** False, or a rejection, fails the request with `ERR_BLOCKED_BY_CLIENT`. */
export type RequestGuard = (request: PausedRequest) => boolean | Promise<boolean>;

/** Scripts, styles and images go unpaused: a dev server sends hundreds for a page. */
const PATTERNS: Protocol.Fetch.RequestPattern[] = [
  { resourceType: 'Document' },
  { resourceType: 'XHR' },
  { resourceType: 'Fetch' },
];

/** Pauses requests for those who may veto them, and for HTTP authentication. */
export class Requests {
  private readonly guards = new Set<RequestGuard>();
  private readonly challenges = new Map<string, { cdp: CDPSession; requestId: string }[]>();

  constructor(private readonly tabs: Tabs) {
    tabs.changed.on(({ tab }) => tab.signIn || this.settle(tab.tabId, { response: 'CancelAuth' }));
    tabs.events.on(({ type, tabId }) => type === 'closed' && this.challenges.delete(tabId));
  }

  guard(guard: RequestGuard): Dispose {
    this.guards.add(guard);
    return () => this.guards.delete(guard);
  }

  follow({ page, cdp }: SessionEvent): void {
    const { tabId } = page;
    cdp.send('Fetch.enable', { patterns: PATTERNS, handleAuthRequests: true }).catch(ignore);
    cdp.on('Fetch.requestPaused', async ({ requestId, request: { url, method }, frameId, resourceType }) => {
      const kind = resourceType !== 'Document' ? 'fetch' : frameId === page.frameId ? 'page' : 'frame';
      const passes = await this.allows({ tabId, url, method, frameId, kind }).catch(() => false);
      if (passes) cdp.send('Fetch.continueRequest', { requestId }).catch(ignore);
      else cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }).catch(ignore);
    });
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

  private async allows(request: PausedRequest): Promise<boolean> {
    for (const guard of this.guards) if (!(await guard(request))) return false;
    return true;
  }

  private settle(tabId: string, authChallengeResponse: Protocol.Fetch.AuthChallengeResponse): void {
    for (const { cdp, requestId } of this.challenges.get(tabId) ?? [])
      cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
    this.challenges.delete(tabId);
  }
}
