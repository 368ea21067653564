import { Mutex } from 'async-mutex';
import * as z from 'zod';
import { type Core, defineTool, type ToolContext } from '../../../core/index.ts';
import { contentOf, ToolError } from '../../../protocol/result.ts';
import { Id } from '../../../protocol/schemas.ts';
import type { LivePage } from '../../browser/index.ts';
import type { Driver } from '../../driver/index.ts';
import { checkIsAllowed } from './cdp-methods.ts';
import { Inspection } from './inspection.ts';
import type { Session } from './session.ts';

const CONTROL = ['control-browser'] as const;
const OnATab = z.object({ tabId: Id });

/** A plugin's use of one tab, for as long as it holds the claim. */
class ClaimedTab {
  private readonly life = new AbortController();
  readonly signal: AbortSignal;
  private inspection: Inspection | undefined;
  /** The origins for which the user was asked. The answer holds for the claim, not for each of its commands. */
  private readonly answered = new Set<string>();
  private readonly turn = new Mutex();

  constructor(
    private readonly tabId: string,
    private readonly session: Session,
    private readonly driver: Driver,
  ) {
    this.signal = this.life.signal;
    this.signal.addEventListener('abort', () => this.inspection?.end());
    session.signal.addEventListener('abort', () => this.life.abort(), { signal: this.signal });
    void this.endWithClaim();
  }

  /** A session on the page's present document, once every origin within its reach is allowed. */
  inspect(page: LivePage, context: ToolContext): Promise<Inspection> {
    return this.turn.runExclusive(async () => {
      if (!this.inspection || this.inspection.signal.aborted) this.inspection = await this.start(page);
      const { inspection } = this;
      if (this.signal.aborted) inspection.end();
      for (const url of inspection.urls) await this.authorize(url, context);
      return inspection;
    });
  }

  private async start(page: LivePage): Promise<Inspection> {
    const { tabId, session, driver } = this;
    const inspection = await Inspection.start(page);
    const { profileId } = driver.browser.tab(tabId);
    const isBarred = (url: string): boolean => driver.sites.known('', url, profileId).rule === 'none';
    inspection.events.on((event) =>
      inspection.urls.some(isBarred) ? inspection.end() : session.send({ cdp: { tabId, ...event } }),
    );
    inspection.signal.addEventListener('abort', () =>
      session.send({ cdp: { tabId, method: 'Inspector.detached', params: {} } }),
    );
    return inspection;
  }

  /** CDP shows a page unmasked, passwords too, so every command counts as a script. */
  private async authorize(url: string, context: ToolContext): Promise<void> {
    const { driver, session } = this;
    if (driver.sites.isOutOfBounds(url))
      throw new ToolError('PERMISSION_DENIED', "Plugins cannot inspect local files, error pages or Berth's own pages.");
    const { profileId } = driver.browser.tab(this.tabId);
    const known = driver.sites.known(session.caller.projectId, url, profileId);
    if (this.answered.has(known.origin)) return context.authorize({ site: known });
    const site = await driver.siteOf(session.caller.projectId, url, profileId);
    const preview = (): { summary: string } => ({
      summary: 'Inspect this page and run scripts in it, for as long as the plugin holds the tab.',
    });
    const subject = { site, needs: [{ kind: 'site-script', target: site.origin } as const], preview };
    if (context.allows(subject)) return;
    await context.authorize(subject);
    this.answered.add(site.origin);
  }

  private async endWithClaim(): Promise<void> {
    const { all } = this.driver.claims;
    for await (const _change of all.follow(undefined, undefined, this.signal)) {
      if (all.get(this.tabId)?.holder.id !== this.session.caller.id) this.life.abort();
    }
  }
}

export function cdpMethods(session: Session, core: Core, driver: Driver) {
  const tabs = new Map<string, ClaimedTab>();
  const claimed = (tabId: string): ClaimedTab => {
    let tab = tabs.get(tabId);
    if (!tab || tab.signal.aborted) tab = new ClaimedTab(tabId, session, driver);
    tabs.set(tabId, tab);
    return tab;
  };
  /** The claim is the driver's own, and its tools make their own checks. */
  const through = (description: string, toolName: string) =>
    defineTool({
      description,
      capabilities: ['read'],
      timeoutMs: null,
      input: OnATab,
      output: z.void(),
      run: async (input, { caller, signal }) =>
        void contentOf(await core.registry.call(caller, toolName, input, { signal })),
    });
  return {
    plugin_cdp_claim: through('Claim a tab.', 'browser_use_start'),
    plugin_cdp_release: through('Give a tab back.', 'browser_use_end'),
    plugin_cdp_send: defineTool({
      description: 'Send a command to a claimed tab.',
      capabilities: CONTROL,
      timeoutMs: 120_000,
      input: OnATab.extend({ method: z.string().max(200), params: z.record(z.string(), z.unknown()).default({}) }),
      output: z.unknown(),
      unlogged: ['params'],
      subject: ({ tabId, method, params }, caller) => {
        checkIsAllowed(method, params);
        return driver.heldSubjectOf(tabId, caller);
      },
      run: ({ tabId, method, params }, context) =>
        driver.visit(tabId, context, async (visit) => {
          // Leave is for this document. Naming its world keeps a script from one that replaces it on the way.
          await visit.documents.main();
          const uniqueContextId = visit.documents.pageWorld;
          const inspection = await claimed(tabId).inspect(visit.page, context);
          visit.checkMayAct();
          const needsWorld = method === 'Runtime.evaluate' || (method === 'Runtime.callFunctionOn' && !params.objectId);
          if (needsWorld && !uniqueContextId) throw new ToolError('CONFLICT', 'The page is still loading. Retry.');
          return inspection.send(method, needsWorld ? { ...params, uniqueContextId } : params);
        }),
    }),
  };
}
