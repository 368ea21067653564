import type { Core } from '../../../core/index.ts';
import type { Tab } from '../../../protocol/browser/browser.ts';
import type { Tabs } from '../tabs/tabs.ts';

export const MAX_VISITS_PER_PROFILE = 20_000;
const MAX_URL_CHARACTERS = 2000;
const WRITE_DELAY_MS = 1000;
const WRITES_BETWEEN_PRUNES = 100;

export interface Visit {
  url: string;
  title: string;
  visits: number;
  visitedAt: number;
}

/** The pages that each profile has visited. Private and throwaway tabs add nothing to it. */
export class History {
  private readonly pending = new Map<string, Visit & { profileId: string }>();
  private timer: NodeJS.Timeout | undefined;
  private writes = 0;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    tabs: Tabs,
  ) {
    tabs.events.on((event) => {
      const tab = event.type === 'navigated' && tabs.all.get(event.tabId);
      // A page may rewrite its address at each key or scroll: only the last one of a moment counts.
      if (tab) this.note(tab, 1, event.isSameDocument ? tab.tabId : undefined);
    });
    tabs.changed.on(({ tab, before }) => tab.title && tab.title !== before.title && this.note(tab, 0));
  }

  /** Pages whose address or title holds every word: the latest first, or for suggestions the most visited. */
  async search(profileId: string, query: string, limit: number, order: 'latest' | 'best'): Promise<Visit[]> {
    await this.flush();
    const words = query.toLowerCase().split(/\s+/).filter(Boolean).slice(0, 10);
    // `instr`, since LIKE would take the `%` and `_` of an address for wildcards.
    const matches = words.map(() => "AND instr(lower(url) || ' ' || searchTitle, ?)").join(' ');
    const rank = order === 'best' ? 'visits DESC, length(url)' : 'visitedAt DESC';
    const rows = await this.core.db.$queryRawUnsafe<Visit[]>(
      `SELECT url, title, visits, visitedAt FROM BrowserVisit WHERE profileId = ? ${matches} ORDER BY ${rank} LIMIT ?`,
      profileId,
      ...words,
      limit,
    );
    return rows.map((row) => ({ ...row, visits: Number(row.visits), visitedAt: Number(row.visitedAt) }));
  }

  async clear(
    profileId: string,
    { url, since = 0 }: { url?: string | undefined; since?: number | undefined },
  ): Promise<number> {
    await this.flush();
    return (await this.core.db.browserVisit.deleteMany({ where: { profileId, url, visitedAt: { gte: since } } })).count;
  }

  flush(): Promise<unknown> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const visits = [...this.pending.values()];
    this.pending.clear();
    this.writing = this.writing
      .then(() => this.write(visits))
      .catch((error: unknown) => this.core.log.error({ err: error }, 'history could not be saved'));
    return this.writing;
  }

  private note({ profileId, context, url, title, failure }: Tab, visits: number, key = `${profileId} ${url}`): void {
    if (context !== null || failure || !/^https?:/.test(url) || url.length > MAX_URL_CHARACTERS) return;
    const address = new URL(url);
    address.username = '';
    address.password = '';
    const earlier = this.pending.get(key);
    const count = visits + (earlier?.url === address.href ? earlier.visits : 0);
    this.pending.set(key, { profileId, url: address.href, title, visits: count, visitedAt: Date.now() });
    this.timer ??= setTimeout(() => void this.flush(), WRITE_DELAY_MS);
  }

  private async write(visits: (Visit & { profileId: string })[]): Promise<void> {
    const table = this.core.db.browserVisit;
    for (const visit of visits) {
      const { profileId, url, title, visitedAt } = visit;
      const searchTitle = title.toLowerCase();
      // A new title alone must not bring back a page that was cleared.
      if (visit.visits === 0) await table.updateMany({ where: { profileId, url }, data: { title, searchTitle } });
      else {
        // Prisma would compile an upsert anew for each time in a Float column, and keep every plan.
        await this.core.db.$executeRaw`
          INSERT INTO BrowserVisit (profileId, url, title, searchTitle, visits, visitedAt)
          VALUES (${profileId}, ${url}, ${title}, ${searchTitle}, ${visit.visits}, ${visitedAt})
          ON CONFLICT DO UPDATE SET visits = visits + excluded.visits, visitedAt = excluded.visitedAt,
            title = iif(excluded.title = '', title, excluded.title),
            searchTitle = iif(excluded.title = '', searchTitle, excluded.searchTitle)`;
      }
      if (this.writes++ % WRITES_BETWEEN_PRUNES > 0) continue;
      const where = { profileId };
      const oldest = await table.findFirst({ where, orderBy: { visitedAt: 'desc' }, skip: MAX_VISITS_PER_PROFILE });
      if (oldest) await table.deleteMany({ where: { profileId, visitedAt: { lte: oldest.visitedAt } } });
    }
  }
}
