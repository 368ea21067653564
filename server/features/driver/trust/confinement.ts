import type { ToolContext } from '../../../core/index.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import type { Browser, LivePage, PausedRequest, SessionEvent } from '../../browser/index.ts';
import { READ } from './access.ts';
import type { Claims } from './claims.ts';
import type { Sites } from './sites.ts';

/** A page that asks for more secret files than this is guessing, and needs the grant for all of them. */
const MAX_LOADED = 20;

/**
 * Keeps delegates' tabs from Berth's port and from secret files. A script can encode what it has read, so a file is
 * refused before the page has it. Pausing every request would slow the hundreds that a dev server sends for a page, so
 * that is done only while a delegate's script may be running. A page that has such a file anyway needs its grant.
 */
export class Confinement {
  /** For each tab, the latest call of a delegate to change it, which knows what that delegate may read. */
  private readonly actors = new Map<string, ToolContext>();
  /** Pages in which a delegate's script may be running, and the call that ran it. */
  private readonly scripted = new WeakMap<LivePage, ToolContext>();
  /** The secret files that each page's documents have been given. */
  private readonly loaded = new WeakMap<LivePage, Set<string>>();

  constructor(
    private readonly browser: Browser,
    private readonly sites: Sites,
    private readonly claims: Claims,
  ) {
    browser.attached.on((session) => this.follow(session));
    claims.touchedChanged.on((tabId) => void this.fence(tabId));
    browser.events.on((event) => {
      const actor = this.actors.get(event.tabId);
      if (event.type === 'popup' && actor) this.actors.set(event.popupId, actor);
      if (event.type === 'closed') this.actors.delete(event.tabId);
    });
  }

  noteAction(tabId: string, context: ToolContext): void {
    this.actors.set(tabId, context);
  }

  /** Resolves once a delegate's script may run in the page. */
  async admitScript(page: LivePage, context: ToolContext): Promise<void> {
    await this.authorizeLoaded(page, context);
    const family = this.familyOf(page);
    for (const each of family) this.scripted.set(each, context);
    await Promise.all(family.map(({ tabId }) => this.fence(tabId)));
  }

  /** Asks for the secret files that the page holds. */
  async authorizeLoaded(page: LivePage, context: ToolContext): Promise<void> {
    const files = new Set(this.familyOf(page).flatMap((each) => [...(this.loaded.get(each) ?? [])]));
    if (files.size === 0) return;
    await context.authorize(
      {
        needs: [...files].map((target) => ({ kind: 'secret', target })),
        preview: () => ({ summary: 'Use a page that has loaded a secret file.' }),
      },
      READ,
    );
  }

  /** The secret file for whose sake a request is refused. The user can still send the tab itself anywhere. */
  withheld({ tabId, url, kind }: PausedRequest, isDelegatesDoing: boolean): string | undefined {
    const page = this.browser.pages.live.get(tabId);
    const script = page && this.scripted.get(page);
    const holder = kind !== 'worker' && this.claims.all.get(tabId) ? this.actors.get(tabId) : undefined;
    if (!page || !(script || holder)) return undefined;
    // A script that sends its own tab away ends there, unless a relative is left to read the answer.
    const mayBeRead = script && page.sentTo !== url && this.familyOf(page).length > 1;
    if (kind === 'page' && !isDelegatesDoing && !mayBeRead) return undefined;
    const callers = [script, holder].flatMap((each) => each ?? []);
    // A later call of the script's own delegate knows what the user has allowed since.
    const judges = script?.caller.id === holder?.caller.id ? callers.slice(-1) : callers;
    return judges.flatMap(({ caller, mayRead }) =>
      this.sites.secretFilesAt(isDelegate(caller) ? caller.projectId : null, url).filter((file) => !mayRead(file)),
    )[0];
  }

  /** The pages that can reach into each other, as a popup and its opener can. */
  private familyOf(page: LivePage): LivePage[] {
    const eldest = (each: LivePage): LivePage => (each.opener ? eldest(each.opener) : each);
    const relatives = [...this.browser.pages.live.values()].filter((each) => eldest(each) === eldest(page));
    return [...new Set([page, ...relatives])];
  }

  private fence(tabId: string): Promise<void> {
    const page = this.browser.pages.live.get(tabId);
    const pausesAll = page !== undefined && this.scripted.has(page);
    const isFenced = pausesAll || this.claims.touched.has(tabId);
    return this.browser.requests.fence(tabId, isFenced ? { closedPort: this.sites.berthPort, pausesAll } : undefined);
  }

  private follow({ page, cdp, parent }: SessionEvent): void {
    const filesAt = (url: string): string[] =>
      this.sites.secretFilesAt(this.browser.tabs.all.get(page.tabId)?.projectId ?? null, url);
    cdp.on('Network.responseReceived', ({ type, response: { url, status } }) => {
      if (status >= 400 || type === 'Preflight') return;
      for (const file of filesAt(url)) {
        const loaded = this.loaded.get(page) ?? new Set();
        this.loaded.set(page, loaded.add(loaded.size < MAX_LOADED ? file : '.'));
      }
    });
    if (parent) return;
    const script = page.opener && this.scripted.get(page.opener);
    if (script) this.scripted.set(page, script);
    void this.fence(page.tabId);
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId) page.sentTo = undefined;
      // A relative may hold on to what the last document had, and go on scripting the new one.
      if (frame.parentId || this.familyOf(page).length > 1) return;
      this.loaded.set(page, new Set(filesAt(frame.url)));
      if (this.scripted.delete(page)) void this.fence(page.tabId);
    });
  }
}
