import { BLANK_URL } from '../../../protocol/browser/browser.ts';
import { ignore, type LivePage } from './live-page.ts';
import type { Tabs } from './tabs.ts';

/** As many as Chromium keeps of a page's own. */
const MAX_EACH_WAY = 50;

/** The addresses of a tab's earlier pages, which Chromium cannot be given back. */
interface Around {
  before: string[];
  after: string[];
}

interface Trail extends Around {
  /** The entries of its present page, and which of them is on show. */
  own: { id: number; url: string }[];
  index: number;
  /** What is around the page once it has left this entry for one of `before` or `after`. */
  leaving?: (Around & { fromId: number | undefined }) | undefined;
}

export interface Neighbour {
  url: string;
  /** Resolves before the page has loaded. */
  go(): Promise<unknown>;
}

function urlsOf({ before, own, after }: Trail): string[] {
  return [...before, ...own.map(({ url }) => url), ...after];
}

function around(urls: string[], index: number): Around {
  return { before: urls.slice(0, index).slice(-MAX_EACH_WAY), after: urls.slice(index + 1, index + 1 + MAX_EACH_WAY) };
}

/** Each tab's back and forward list, which outlasts a page that is unloaded or crashes. */
export class Trails {
  private readonly trails = new Map<string, Trail>();
  /** One at a time for a page, since a reading may reset its history. */
  private readonly readings = new WeakMap<LivePage, Promise<unknown>>();

  constructor(private readonly tabs: Tabs) {
    tabs.events.on(({ type, tabId }) => type === 'closed' && this.trails.delete(tabId));
  }

  /** A tab gets a new page, which either returns to its address or goes on to another. */
  reopen(tabId: string, isReturning: boolean): void {
    const trail = this.trails.get(tabId);
    if (!trail?.own.length) return;
    const [urls, index] = [urlsOf(trail), trail.before.length + trail.index];
    const kept = isReturning ? around(urls, index) : around(urls.slice(0, index + 1), index + 1);
    this.trails.set(tabId, { ...kept, own: [], index: 0 });
  }

  /** Takes in the page's own history, after it has navigated. */
  read(page: LivePage): Promise<Trail> {
    const reading = (this.readings.get(page) ?? Promise.resolve()).then(() => this.readNow(page));
    this.readings.set(page, reading.catch(ignore));
    return reading;
  }

  private async readNow(page: LivePage): Promise<Trail> {
    const { cdp, tabId } = page;
    const { currentIndex, entries } = await cdp.send('Page.getNavigationHistory');
    page.signal.throwIfAborted();
    const trail = this.trails.get(tabId) ?? { before: [], after: [], own: [], index: 0 };
    const { leaving } = trail;
    if (leaving && leaving.fromId !== entries[currentIndex]?.id) {
      await cdp.send('Page.resetNavigationHistory');
      this.trails.set(tabId, { before: leaving.before, after: leaving.after, own: [], index: 0 });
      return this.readNow(page);
    }
    // Every page starts blank, and nobody wants to go back to that.
    const first = entries[0]?.url === BLANK_URL ? 1 : 0;
    const own = entries.slice(first).map(({ id, url }) => ({ id, url }));
    const hasBranched = trail.own.length > 0 && own.length > 1 && own.at(-1)?.id !== trail.own.at(-1)?.id;
    const next = { ...trail, own, index: currentIndex - first, after: hasBranched ? [] : trail.after };
    this.trails.set(tabId, next);
    const index = next.before.length + next.index;
    this.tabs.update(tabId, { canGoBack: index > 0, canGoForward: index < urlsOf(next).length - 1 });
    return next;
  }

  /** The page that is one back (-1) or forward (1), if there is one. Going to its own (0) reloads it. */
  async neighbour(page: LivePage, offset: -1 | 0 | 1): Promise<Neighbour | undefined> {
    const { cdp, tabId } = page;
    const trail = await this.read(page);
    const entry = trail.own[trail.index + offset];
    if (offset === 0) return { url: entry?.url ?? BLANK_URL, go: () => cdp.send('Page.reload') };
    if (entry) return { url: entry.url, go: () => cdp.send('Page.navigateToHistoryEntry', { entryId: entry.id }) };
    const [urls, index] = [urlsOf(trail), trail.before.length + trail.index + offset];
    const url = urls[index];
    if (url === undefined) return undefined;
    const setLeaving = (leaving: Trail['leaving']): void =>
      void Object.assign(this.trails.get(tabId) ?? {}, { leaving });
    const go = async (): Promise<void> => {
      setLeaving({ ...around(urls, index), fromId: trail.own[trail.index]?.id });
      cdp
        .send('Page.navigate', { url })
        .then(({ errorText }) => errorText?.includes('ERR_ABORTED') && setLeaving(undefined), ignore);
    };
    return { url, go };
  }
}
