import { Collection, type Core, Emitter } from '../../../core/index.ts';
import {
  type ConsoleEntry,
  type Download,
  NO_EMULATION,
  type PageDialog,
  type RequestEntry,
  type Tab,
} from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';

export type TabEvent = { tabId: string } & (
  | { type: 'navigated'; url: string; isSameDocument: boolean }
  | { type: 'loaded' }
  | { type: 'dialog'; dialog: PageDialog }
  | { type: 'fileChooser' | 'signIn' }
  | { type: 'download'; download: Download }
  | { type: 'popup'; popupId: string }
  | { type: 'popupBlocked'; url: string }
  | { type: 'console'; entry: ConsoleEntry }
  | { type: 'requestEnded'; entry: RequestEntry }
  | { type: 'crashed' }
  | { type: 'closed'; tab: Tab }
);

/** What a tab shows while it has no page. */
export const ASLEEP = {
  isAwake: false,
  progress: null,
  canGoBack: false,
  canGoForward: false,
  isHung: false,
  dialog: null,
  fileChooser: null,
  signIn: null,
  blockedPopup: null,
} satisfies Partial<Tab>;

const FRESH = {
  ...ASLEEP,
  failure: null,
  errorCount: 0,
  zoom: 1,
  recordedSteps: null,
  emulation: NO_EMULATION,
} satisfies Partial<Tab>;

/** A page may change its title or address many times a second; the disk hears of it once in this time. */
const SAVE_DELAY_MS = 250;

/** The records of all tabs. Those in an in-memory context never reach the database. */
export class Tabs {
  readonly all = new Collection<Tab>({ scopeOf: (tab) => tab.spaceId });
  readonly events = new Emitter<TabEvent>();
  readonly changed = new Emitter<{ tab: Tab; before: Tab }>();
  /** Where each sleeping tab was scrolled to. */
  readonly scrollOf = new Map<string, number>();
  private readonly unsaved = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly core: Core) {}

  async load(): Promise<void> {
    for (const { scrollY, openedBy, ...row } of await this.core.db.browserTab.findMany({
      orderBy: { createdAt: 'asc' },
    })) {
      this.all.set(row.tabId, { ...FRESH, ...row, openedBy: JSON.parse(openedBy), context: null, isPrivate: false });
      if (scrollY) this.scrollOf.set(row.tabId, scrollY);
    }
  }

  get(tabId: string): Tab {
    const tab = this.all.get(tabId);
    if (!tab) throw new ToolError('NOT_FOUND', `There is no tab ${tabId}. It may have been closed; open a new one.`);
    return tab;
  }

  /** The tab exists at once; the promise tells when it is stored. */
  add(fields: Omit<Tab, keyof typeof FRESH>): Promise<void> {
    this.all.set(fields.tabId, { ...FRESH, ...fields });
    return this.save(fields.tabId).catch((error: unknown) => {
      this.all.delete(fields.tabId);
      throw error;
    });
  }

  update(tabId: string, fields: Partial<Tab>): void {
    const before = this.all.get(tabId);
    this.all.update(tabId, fields);
    const tab = this.all.get(tabId);
    if (!before || !tab || tab === before) return;
    this.changed.emit({ tab, before });
    if (tab.url === before.url && tab.title === before.title && tab.favicon === before.favicon) return;
    this.unsaved.add(tabId);
    this.timer ??= setTimeout(() => void this.flush(), SAVE_DELAY_MS);
  }

  async save(tabId: string): Promise<void> {
    this.unsaved.delete(tabId);
    const tab = this.all.get(tabId);
    if (!tab || tab.context !== null) return;
    const { spaceId, projectId, profileId, url, title, openerId, pinned, folder, createdAt } = tab;
    // Prisma would compile an upsert anew for each time in a Float column, and keep every plan.
    await this.core.db.$executeRaw`
      INSERT OR REPLACE INTO BrowserTab
        (tabId, spaceId, projectId, profileId, url, title, openerId, pinned, folder, createdAt, openedBy, favicon, scrollY)
      VALUES (${tabId}, ${spaceId}, ${projectId}, ${profileId}, ${url}, ${title}, ${openerId}, ${pinned}, ${folder},
        ${createdAt}, ${JSON.stringify(tab.openedBy)}, ${pinned ? tab.favicon : null}, ${this.scrollOf.get(tabId) ?? 0})`;
    // It was closed while the row was being written.
    if (!this.all.get(tabId)) await this.core.db.browserTab.deleteMany({ where: { tabId } });
  }

  async remove(tab: Tab): Promise<void> {
    const { tabId } = tab;
    this.all.delete(tabId);
    this.scrollOf.delete(tabId);
    this.events.emit({ type: 'closed', tabId, tab });
    await this.core.db.browserTab.deleteMany({ where: { tabId } });
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    await Promise.all([...this.unsaved].map((tabId) => this.save(tabId))).catch((error: unknown) =>
      this.core.log.error({ err: error }, 'tabs could not be saved'),
    );
  }
}
