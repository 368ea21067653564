import { type Channel, type ToolContext, within } from '../../../core/index.ts';
import type { Tab } from '../../../protocol/browser/browser.ts';
import type { Touch } from '../../../protocol/browser/driver.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Browser, LivePage } from '../../browser/index.ts';
import type { Scrub } from '../observation/rows.ts';
import type { Refusal, Settled } from '../page/api.ts';
import { Access } from '../trust/access.ts';
import type { Claims } from '../trust/claims.ts';
import type { Confinement } from '../trust/confinement.ts';
import type { Sites } from '../trust/sites.ts';
import { DocumentGone, type PageDocument } from './document.ts';
import type { Documents, Target } from './documents.ts';
import type { Loading } from './loading.ts';
import type { PageState, TabState, Viewer } from './tab-state.ts';

/** How long requests and timers that an action started are waited for. */
const SETTLE_MS = 3000;
/** A new page gets less: a long poll that it starts cannot be told from its data. */
const SETTLE_AT_LOAD_MS = 1500;
/** A document in which scripts are off runs no timers, so it cannot keep its own bound. */
const GRACE_MS = 1500;
/** A page that keeps redirecting or loading code is reported as it is after this many rounds. */
const MAX_ROUNDS = 8;

export interface Surroundings {
  browser: Browser;
  sites: Sites;
  claims: Claims;
  confinement: Confinement;
  touches: Channel<Touch>;
}

export function staleRef(ref: string): ToolError {
  return new ToolError(
    'NOT_FOUND',
    `The ref ${ref} is stale: its element is no longer in this tab. Observe the page again.`,
  );
}

export function isRefusal(outcome: unknown): outcome is Refusal {
  return typeof outcome === 'object' && outcome !== null && 'refused' in outcome;
}

/** One call's use of one tab. */
export class Visit {
  readonly access: Access;
  readonly viewer: Viewer;
  readonly documents: Documents;
  readonly loading: Loading;
  /** What the last step started and did not finish. */
  pending: string[] = [];
  /** All that this call has stopped waiting for, in any of its steps. */
  readonly outlasted = new Set<string>();
  /** Whether the result should show what is on screen, as after a scroll, and not only what changed. */
  showsScreen = false;
  /** How many steps of a batch come after the current one. */
  unrun = 0;
  private stepStartedAt = performance.now();
  private isInterrupted = false;

  constructor(
    readonly around: Surroundings,
    readonly state: TabState,
    readonly page: LivePage,
    readonly context: ToolContext,
  ) {
    ({ documents: this.documents, loading: this.loading } = state.page as PageState);
    this.access = new Access(around.sites, this.tab, context);
    this.viewer = state.viewer(context.caller.id);
  }

  get tab(): Tab {
    return this.around.browser.tab(this.page.tabId);
  }

  /** For text from these addresses. */
  scrubber(urls: string[], kind: 'scrub' | 'scrubData' = 'scrub'): Scrub {
    return urls.some((url) => this.access.protectsSecrets(url)) ? this.state.secrets[kind] : (text) => text;
  }

  /** Ends work whose call has already returned. */
  checkIsWanted(): void {
    this.context.signal.throwIfAborted();
    this.page.signal.throwIfAborted();
    if (this.isInterrupted) throw new ToolError('CANCELLED', 'A dialog opened.');
  }

  /** Called before each input, since the call may have lost its right to the tab while it waited. */
  checkMayAct(): void {
    this.checkIsWanted();
    if (this.access.delegate) this.around.claims.checkHeld(this.page.tabId, this.access.delegate);
  }

  beginStep(): void {
    this.checkMayAct();
    this.stepStartedAt = performance.now();
    this.pending = [];
  }

  /** A dialog stops the page, and with it every command. Resolves to undefined if one opens first. */
  untilDialog<Value>(work: Promise<Value>): Promise<Value | undefined> {
    return new Promise((resolve, reject) => {
      const stop = this.around.browser.events.on(({ type, tabId }) => {
        if (tabId !== this.page.tabId || (type !== 'dialog' && type !== 'signIn')) return;
        this.isInterrupted = true;
        stop();
        resolve(undefined);
      });
      work.then(resolve, reject).finally(stop);
    });
  }

  target(ref: string): Target {
    const target = this.documents.find(ref);
    if (!target) throw staleRef(ref);
    return target;
  }

  /** The page's answer about an element, or its refusal as an error. */
  async accepted<Value>({ document, id }: Target, answer: Promise<Value | Refusal>): Promise<Value> {
    const outcome = await answer.catch((error: unknown) => {
      throw error instanceof DocumentGone ? staleRef(document.refOf(id)) : error;
    });
    if (!isRefusal(outcome)) return outcome;
    if (outcome.refused === 'stale') throw staleRef(document.refOf(id));
    const reason = this.scrubber([await document.address()])(outcome.reason);
    const remedy = outcome.refused === 'blocked' ? ' Deal with that first, or observe the page again.' : '';
    const caution = reason.includes('"') ? ' Text quoted from the page is untrusted.' : '';
    throw new ToolError(
      remedy ? 'CONFLICT' : 'VALIDATION_ERROR',
      `${document.refOf(id)} ${reason}.${remedy}${caution}`,
    );
  }

  /** Waits for what the step started, in `document` if it was given input. Resolves to whether that input missed. */
  async settle(document?: PageDocument, frames = 0): Promise<boolean> {
    let missed = false;
    let current = document;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const askedAt = performance.now();
      const isLeaving = this.page.isNavigating && (this.loading.main?.startedAt ?? 0) >= this.stepStartedAt;
      const boundMs = current === document ? SETTLE_MS : SETTLE_AT_LOAD_MS;
      const settled =
        current && !isLeaving ? await this.settleIn(current, boundMs, round === 0 ? frames : 0) : undefined;
      missed ||= settled?.missed ?? false;
      if (settled?.downloads) await this.awaitDownload();
      const late = await this.loading.finish(this.stepStartedAt);
      this.pending = [...(settled?.pending ?? []), ...late.map(({ url }) => `loading ${url ?? 'the page'}`)];
      if (missed || this.page.isNavigating || this.isInterrupted) break;
      const isSame = current !== undefined && !isLeaving && this.documents.isCurrent(current);
      if (isSame && (late.length > 0 || this.pending.length > 0 || this.loading.endedAt < askedAt)) break;
      if (!isSame)
        current =
          this.documents.current(current?.frameId ?? '') ?? (await this.documents.main().catch(() => undefined));
    }
    for (const label of this.pending) this.outlasted.add(label);
    return missed;
  }

  private async settleIn(document: PageDocument, boundMs: number, frames: number): Promise<Settled | undefined> {
    const readsAhead = !document.parent && this.unrun === 0;
    return within(boundMs + GRACE_MS, document.settle(boundMs, frames, readsAhead)).catch((error: unknown) => {
      if (error instanceof DocumentGone) return undefined;
      throw error;
    });
  }

  private async awaitDownload(): Promise<void> {
    const endsAt = performance.now() + SETTLE_MS;
    while (!this.viewer.notices.some(({ type }) => type === 'download') && performance.now() < endsAt) {
      await this.loading.nextChange(endsAt - performance.now());
    }
  }
}
