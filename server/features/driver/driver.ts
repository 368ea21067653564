import { Channel, type Core, type Site, type Subject, type ToolContext } from '../../core/index.ts';
import { BLANK_URL, type Tab } from '../../protocol/browser/browser.ts';
import type { Touch } from '../../protocol/browser/driver.ts';
import { type Caller, type Delegate, isDelegate } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import {
  type Browser,
  type LivePage,
  type NewTab,
  type PausedRequest,
  type TabEvent,
  toUrl,
} from '../browser/index.ts';
import { goTo } from './actions/navigation.ts';
import { checkIsReady } from './observation/news.ts';
import { observeChanges, readerView } from './observation/observe.ts';
import { RefCounter } from './tab/ref-counter.ts';
import { TabState } from './tab/tab-state.ts';
import { type Surroundings, Visit } from './tab/visit.ts';
import { outOfBounds } from './trust/access.ts';
import { Claims } from './trust/claims.ts';
import { Confinement } from './trust/confinement.ts';
import type { Secrets } from './trust/secrets.ts';
import type { Sites } from './trust/sites.ts';

export interface ActOptions {
  /** The step leaves the page or answers its dialog, so an open dialog is no obstacle. */
  passesDialog?: boolean;
  /** False leaves a sleeping tab blank, for a step that navigates anyway. */
  restore?: boolean;
}

/** The throwaway cookie jar of a caller's background tabs. */
export function backgroundOf(callerId: string): string {
  return `background ${callerId}`;
}

/** All that a caller does in a page goes through here. */
export class Driver implements Surroundings {
  readonly claims: Claims;
  readonly confinement: Confinement;
  readonly touches = new Channel<Touch>();
  private readonly states = new Map<string, TabState>();

  constructor(
    core: Core,
    readonly browser: Browser,
    readonly sites: Sites,
  ) {
    this.claims = new Claims(core, browser);
    this.confinement = new Confinement(browser, sites, this.claims);
    const refs = new RefCounter(core.paths.home);
    browser.attached.on((session) => this.stateOf(session.page.tabId).follow(session, refs));
    browser.events.on((event) => this.hear(event));
    browser.requests.guard((request) => this.lets(request));
    core.permissions.delegateLeft.on((delegateId) => {
      for (const { viewers } of this.states.values()) viewers.delete(delegateId);
      for (const { tabId, context } of browser.tabs.all.values()) {
        if (context === backgroundOf(delegateId)) browser.inBackground(browser.close(tabId));
      }
    });
  }

  /** The site of an address for a project, as the permission policy wants it. */
  siteOf(projectId: string, url: string, profileId?: string): Promise<Site> {
    return this.sites.current(projectId, url, profileId);
  }

  /** A tab's main content as Markdown, once the caller may read it. */
  readerView(tabId: string, context: ToolContext): ReturnType<typeof readerView> {
    return this.visit(tabId, context, readerView);
  }

  /** A tab of no project is open to any delegate. A private one is the user's alone. */
  isOpenTo({ projectId, isPrivate }: Tab, caller: Caller): boolean {
    return !isDelegate(caller) || (!isPrivate && (projectId ?? caller.projectId) === caller.projectId);
  }

  tabFor(tabId: string, caller: Caller): Tab {
    const tab = this.browser.tab(tabId);
    if (this.isOpenTo(tab, caller)) return tab;
    throw new ToolError('PERMISSION_DENIED', 'That tab is private, or belongs to another project. Open your own.');
  }

  /** What a call on a tab acts on: the site that the tab shows. */
  async subjectOf(tabId: string, caller: Delegate): Promise<Subject & { site: Site }> {
    const { url, profileId } = this.tabFor(tabId, caller);
    if (this.sites.isOutOfBounds(url)) throw outOfBounds();
    const isInUse = this.states.get(tabId)?.viewers.has(caller.id);
    const { projectId } = caller;
    return {
      site: isInUse ? this.sites.known(projectId, url, profileId) : await this.siteOf(projectId, url, profileId),
    };
  }

  /** For a call that changes a tab. */
  heldSubjectOf(tabId: string, caller: Delegate): Promise<Subject & { site: Site }> {
    this.tabFor(tabId, caller);
    this.claims.checkHeld(tabId, caller);
    return this.subjectOf(tabId, caller);
  }

  /** For a call that sends a tab to an address. */
  async destinationOf(address: string, caller: Delegate, profileId: string): Promise<Subject> {
    const url = toUrl(address);
    this.sites.checkDestination(url);
    return { site: await this.siteOf(caller.projectId, url, profileId), preview: () => ({ summary: `Open ${url}` }) };
  }

  /** A new tab at an address, claimed for a delegate. One that cannot be shown to its caller is closed again. */
  async open(
    address: string,
    context: ToolContext,
    request: Partial<NewTab> = {},
  ): Promise<{ tabId: string; observation: string }> {
    const { caller } = context;
    const url = toUrl(address);
    const { tabId } = await this.browser.open({ ...request, openedBy: caller });
    if (isDelegate(caller)) this.claims.give(tabId, caller);
    try {
      return { tabId, observation: await this.act(tabId, context, (visit) => goTo(visit, url), { restore: false }) };
    } catch (error) {
      this.browser.inBackground(this.browser.close(tabId));
      throw error;
    }
  }

  async visit<Value>(
    tabId: string,
    context: ToolContext,
    work: (visit: Visit) => Promise<Value>,
    restore = true,
  ): Promise<Value> {
    this.tabFor(tabId, context.caller);
    const use = async (page: LivePage): Promise<Value> => {
      const value = await work(new Visit(this, this.stateOf(tabId), page, context));
      await this.confinement.authorizeLoaded(page, context);
      return value;
    };
    return this.browser.use(tabId, context, use, { restore });
  }

  /** Runs a step that changes the page, in its caller's turn, and then `finish`. */
  async change<Value, Result>(
    tabId: string,
    context: ToolContext,
    step: (visit: Visit) => Promise<Value>,
    finish: (visit: Visit, value: Value | undefined) => Result | Promise<Result>,
    { passesDialog, restore }: ActOptions = {},
  ): Promise<Result> {
    this.tabFor(tabId, context.caller);
    const state = this.stateOf(tabId);
    const release = await state.viewer(context.caller.id).turn.acquire();
    const weight = isDelegate(context.caller) ? 1 : 0;
    state.actions += weight;
    if (isDelegate(context.caller)) this.confinement.noteAction(tabId, context);
    const work = async (visit: Visit): Promise<Result> => {
      if (!passesDialog) await checkIsReady(visit);
      visit.beginStep();
      return finish(visit, await visit.untilDialog(step(visit)));
    };
    return this.visit(tabId, context, work, restore).finally(() => {
      state.actions -= weight;
      release();
    });
  }

  /** Runs a step, and resolves to what it changed. */
  act(
    tabId: string,
    context: ToolContext,
    step: (visit: Visit) => Promise<unknown>,
    options?: ActOptions,
  ): Promise<string> {
    return this.change(tabId, context, step, observeChanges, options);
  }

  secretsOf(tabId: string): Secrets {
    return this.stateOf(tabId).secrets;
  }

  /** An action's arguments for the user to judge, with each ref spelled out as its caller saw it. */
  describe(tabId: string, caller: Caller, input: object): string {
    const state = this.stateOf(tabId);
    const rows = state.viewers.get(caller.id)?.seen?.rows ?? [];
    const spell = (ref: string): string => {
      const target = state.page?.documents.find(ref);
      return rows.find(({ line, source }) => source === target?.document && line.id === target.id)?.line.text ?? ref;
    };
    return Object.entries(input)
      .filter(([key]) => key !== 'projectId')
      .map(([key, value]) => `${key}: ${JSON.stringify(value).replace(/"(e\d+)"/g, (_, ref: string) => spell(ref))}`)
      .join('\n');
  }

  private stateOf(tabId: string): TabState {
    const state = this.states.get(tabId) ?? new TabState();
    this.states.set(tabId, state);
    return state;
  }

  private hear(event: TabEvent): void {
    const { tabId } = event;
    const state = this.states.get(tabId);
    state?.hear(event);
    if (event.type === 'closed') this.states.delete(tabId);
    if (event.type !== 'navigated' || !state || !this.claims.all.get(tabId) || !this.sites.isOutOfBounds(event.url))
      return;
    // A script can walk the history to a page of the browser's own, for which no request is made.
    const page = this.browser.pages.live.get(tabId);
    if (!page || this.browser.tab(tabId).failure) return;
    state.blockedUrl = event.url;
    this.browser.inBackground(this.browser.navigate(page, BLANK_URL));
  }

  /** Keeps a tab that a delegate has touched from where delegates may not send it, however it is sent. */
  private lets(request: PausedRequest): boolean {
    const { tabId, url, kind, method } = request;
    if (kind === 'page') this.stateOf(tabId).posted[method === 'POST' ? 'add' : 'delete'](url);
    const tab = this.browser.tabs.all.get(tabId);
    // A worker may outlive the tab that it was held to.
    if (!tab) return kind === 'worker';
    const state = this.stateOf(tabId);
    const isHeld = this.claims.all.get(tabId) !== undefined;
    // A popup's first page is the doing of whoever holds its opener, though no action runs in the popup itself.
    const isDelegatesDoing = state.actions > 0 || (isHeld && tab.openerId !== null && tab.url === BLANK_URL);
    const file = this.confinement.withheld(request, isDelegatesDoing);
    if (file) state.withheld = { url, file };
    if (file || !this.claims.touched.has(tabId)) return !file;
    const isRuledOut = (): boolean => {
      const { rule } = this.sites.known('', url, tab.profileId);
      return rule === 'none' || (rule === 'read' && method !== 'GET');
    };
    const isBlocked =
      this.sites.isBerth(url) ||
      (isHeld && kind !== 'worker' && this.sites.isOutOfBounds(url)) ||
      (kind === 'page' && isDelegatesDoing && isRuledOut());
    if (isBlocked) state.blockedUrl = url;
    return !isBlocked;
  }
}
