import type { Site, Subject, ToolContext } from '../../core/index.ts';
import { BLANK_URL } from '../../protocol/browser/browser.ts';
import { type Delegate, isDelegate } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import { type Browser, type LivePage, originOf, type PausedRequest, toUrl } from '../browser/index.ts';
import type { Driver } from '../driver/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { addressesIn, isSameSite } from './addresses.ts';
import type { GivenUrls } from './given-urls.ts';
import { withThrowawayTab } from './throwaway.ts';

export interface ReaderServices {
  spaces: Spaces;
  browser: Browser;
  driver: Driver;
}

export interface Article {
  url: string;
  title: string;
  markdown: string;
}

/** What is learned while one page loads. */
interface Trip {
  status: number;
  /** The last address that was let through. */
  url: string;
  /** No text of the project can have reached the page, so it can put none in a redirect or a link. */
  isClean: boolean;
  refusal?: unknown;
  /** The user is being asked about a redirect. */
  question?: Promise<unknown> | undefined;
}

/** Reads pages in a throwaway cookie jar, and holds each hop to the site rules before it is sent. */
export class Reader {
  constructor(
    private readonly services: ReaderServices,
    private readonly given: GivenUrls,
  ) {}

  /** What a request to this address acts on. The card shows the whole address, which is what leaves the machine. */
  async subjectOf(
    url: string,
    { projectId }: Delegate,
    summary = 'Read this address:',
  ): Promise<Subject & { site: Site }> {
    const { spaces, browser, driver } = this.services;
    driver.sites.checkDestination(url);
    const space = spaces.all.values().find((each) => each.projectId === projectId);
    const site = await driver.siteOf(projectId, url, browser.profiles.ofSpace(space?.spaceId ?? ''));
    return { site, preview: () => ({ summary, code: url }) };
  }

  async read(address: string, projectId: string | undefined, context: ToolContext): Promise<Article> {
    const { browser, driver } = this.services;
    const url = toUrl(address);
    if (!/^https?:/.test(url)) throw new ToolError('PERMISSION_DENIED', 'Only http and https addresses can be read.');
    const { caller } = context;
    const trip: Trip = { status: 0, url, isClean: false };
    if (isDelegate(caller)) await this.clear(url, trip, caller, context, 'The agent composed this address itself:');
    return withThrowawayTab(browser, projectId, context, async (tabId, jar) => {
      const stopGuarding = browser.requests.guard(
        (request) =>
          browser.tabs.all.get(request.tabId)?.context !== jar ||
          (request.tabId === tabId && this.lets(request, trip, context)),
      );
      const stopListening = browser.events.on((event) => event.tabId === tabId && this.decline(tabId));
      try {
        await this.load(tabId, url, trip, context);
        const article = await driver.readerView(tabId, context);
        if (article.url === BLANK_URL)
          throw new ToolError('TOOL_FAILED', 'That address gives a download or nothing, not a page that can be read.');
        if (isDelegate(caller) && trip.isClean)
          this.given.add(caller, [url, trip.url, ...addressesIn(article.markdown)]);
        return article;
      } catch (error) {
        throw trip.refusal ?? error;
      } finally {
        // The page lives until its tab has closed, and must stay guarded until then.
        await browser.close(tabId).catch(() => {});
        stopListening();
        stopGuarding();
      }
    });
  }

  private async load(tabId: string, url: string, trip: Trip, context: ToolContext): Promise<void> {
    const { browser, driver } = this.services;
    const go: Parameters<Driver['visit']>[2] = async (visit) => {
      await prepare(visit.page, trip);
      const failure = await browser.navigate(visit.page, url);
      if (!failure) await visit.settle();
      while (trip.question) await trip.question.then(() => visit.settle());
      if (trip.refusal) throw trip.refusal;
      if (trip.status >= 400) throw new ToolError('TOOL_FAILED', `${originOf(url)} answered HTTP ${trip.status}.`);
      const detail = (failure ?? visit.tab.failure)?.detail;
      if (detail) throw new ToolError('TOOL_FAILED', `The page could not be loaded (${detail}). Check the address.`);
    };
    await driver.visit(tabId, context, go, false);
  }

  /** Holds one hop to the site rules. One that could carry the project's text needs the user's leave in every mode. */
  private async clear(url: string, trip: Trip, caller: Delegate, context: ToolContext, summary: string): Promise<void> {
    const subject = await this.subjectOf(url, caller, summary);
    const { own, rule } = subject.site;
    const isGiven = (trip.isClean && isSameSite(trip.url, url)) || (await this.given.has(caller, url));
    // A plugin that may use the network needs no help to reach it.
    const isAllowed = own || rule === 'control' || caller.kind === 'plugin';
    const asked = { ...subject, mayCarryText: !isGiven && !isAllowed };
    const isShown = !context.allows(asked);
    await context.authorize(asked);
    // An agent can write the pages of the project's own sites, and any other site can echo a composed address.
    trip.isClean = !own && (isGiven || isShown);
    trip.url = url;
  }

  private async lets({ tabId, url, kind }: PausedRequest, trip: Trip, context: ToolContext): Promise<boolean> {
    const { browser, driver } = this.services;
    const { caller } = context;
    // Frames are not read, so they are not loaded.
    if (kind === 'frame') return false;
    if (!isDelegate(caller)) return true;
    if (kind === 'fetch') {
      const { rule } = driver.sites.known(caller.projectId, url, browser.tab(tabId).profileId);
      return rule !== 'none' && !driver.sites.isBerth(url);
    }
    if (url === trip.url.replace(/#.*/, '')) return true;
    const question = this.clear(url, trip, caller, context, 'The page redirects to this address:').catch(
      (error: unknown) => {
        trip.refusal ??= error;
      },
    );
    trip.question = question;
    await question;
    if (trip.question === question) trip.question = undefined;
    return trip.refusal === undefined;
  }

  /** Nobody sees this tab, so its dialogs and password prompts are dismissed. */
  private decline(tabId: string): void {
    const { browser } = this.services;
    const { dialog, signIn } = browser.tabs.all.get(tabId) ?? {};
    if (dialog) browser.answerDialog(tabId, false).catch(() => {});
    if (signIn) browser.requests.signIn(tabId, signIn.origin);
  }
}

async function prepare({ cdp, frameId, jar }: LivePage, trip: Trip): Promise<void> {
  cdp.on('Network.responseReceived', (event) => {
    if (event.type === 'Document' && event.frameId === frameId) trip.status = event.response.status;
  });
  await jar.engine.cdp.send('Browser.setDownloadBehavior', {
    behavior: 'deny',
    browserContextId: jar.browserContextId,
  });
}
