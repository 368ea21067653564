import * as z from 'zod';
import { type Core, type Dispose, type Emitter, newId, type ToolContext } from '../../core/index.ts';
import { BLANK_URL, BROWSER_PANE, type Tab, type TabFailure } from '../../protocol/browser/browser.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Pane, Placement } from '../../protocol/workbench/spaces.ts';
import type { Spaces } from '../spaces/index.ts';
import { Downloads } from './downloads.ts';
import type { Engine, PageTarget } from './host/engine.ts';
import { Engines } from './host/engines.ts';
import { ConsoleLog } from './logs/console-log.ts';
import { NetworkLog } from './logs/network-log.ts';
import { Profiles } from './profiles/profiles.ts';
import { Requests } from './requests/requests.ts';
import { toUrl } from './tabs/address.ts';
import { ignore, type LivePage, type SessionEvent } from './tabs/live-page.ts';
import { failureOf, followPage } from './tabs/page-state.ts';
import { Pages } from './tabs/pages.ts';
import { type TabEvent, Tabs } from './tabs/tabs.ts';
import { Trails } from './tabs/trails.ts';
import { Watchdog } from './tabs/watchdog.ts';
import { Uploads } from './uploads.ts';

const MAX_TABS = 1000;

export interface NewTab {
  openedBy: Tab['openedBy'];
  /** The space is `spaceId`, else that of `projectId`, else the one last looked at, else a new one. */
  spaceId?: string | undefined;
  projectId?: string | undefined;
  /** The default is the space's. */
  profileId?: string | undefined;
  /** Tabs that name the same context share an in-memory cookie jar, which ends with the last of them. */
  context?: string | undefined;
  isPrivate?: boolean | undefined;
  /** What the tab loads when it wakes. The default is a blank page. */
  url?: string | undefined;
  /** False opens no pane. */
  show?: boolean | undefined;
  /** Whether the pane takes the keyboard. */
  focus?: boolean | undefined;
  /** Makes it the active pane, even over the one that the user is in. */
  activate?: boolean | undefined;
  placement?: Placement | undefined;
  /** Names the tabs that it must stay behind, where one is in front. */
  spares?: ((tabId: string) => boolean) | undefined;
}

export type CallContext = Pick<ToolContext, 'signal' | 'keepPrivate'>;

/** Tabs and their pages, for the pane and for the features that act in them. */
export class Browser {
  readonly tabs: Tabs;
  readonly pages: Pages;
  readonly trails: Trails;
  readonly engines: Engines;
  readonly profiles: Profiles;
  readonly requests: Requests;
  readonly downloads: Downloads;
  readonly uploads: Uploads;
  readonly console: ConsoleLog;
  readonly network: NetworkLog;
  readonly watchdog: Watchdog;
  readonly events: Emitter<TabEvent>;
  /** Fires for each page and cross-origin frame before it runs a script. Commands sent at once apply in time. */
  readonly attached: Emitter<SessionEvent>;
  /** Names the in-memory cookie jar of all new tabs of a project that must not share the user's. */
  readonly contextOf = new Map<string, string>();

  constructor(
    private readonly core: Core,
    private readonly spaces: Spaces,
  ) {
    const remoteUrl = core.settings.define('browser.url', {
      title: 'Attach to a Chromium elsewhere',
      description: 'Its debugging address, as http://host:9222 or ws://…. Empty starts one on the server.',
      schema: z.string().regex(/^((https?|wss?):\/\/\S+)?$/, 'Give an http:// or ws:// address, or nothing'),
      default: '',
    });
    this.tabs = new Tabs(core);
    this.engines = new Engines(core, remoteUrl);
    this.trails = new Trails(this.tabs);
    this.pages = new Pages(this.tabs, this.engines, this.trails);
    this.profiles = new Profiles(core);
    this.requests = new Requests(this.tabs, this.pages);
    this.downloads = new Downloads(core, this.tabs, this.engines);
    this.uploads = new Uploads(core, this.tabs);
    this.console = new ConsoleLog(this.tabs);
    this.network = new NetworkLog(this.tabs);
    this.watchdog = new Watchdog(this.tabs, this.pages);
    this.events = this.tabs.events;
    this.attached = this.pages.attached;
    this.attached.on((session) => {
      followPage(this.tabs, this.trails, session);
      for (const part of [this.requests, this.console, this.network, this.downloads]) part.follow(session);
    });
    this.engines.started.on((engine) =>
      engine.appeared.on((target) => this.inBackground(this.adoptPopup(engine, target))),
    );
    this.pages.closedItself.on((tabId) => this.inBackground(this.close(tabId)));
  }

  /** Throws `NOT_FOUND`. */
  tab(tabId: string): Tab {
    return this.tabs.get(tabId);
  }

  /** Makes a tab, which has no page until it is shown or used. */
  async open(request: NewTab): Promise<Tab> {
    const { spaceId, projectId } = await this.spaces.resolve(request);
    const ownContext = this.contextOf.get(projectId ?? '') ?? null;
    const { isPrivate = false, context = isPrivate ? 'private' : ownContext, url = BLANK_URL } = request;
    const { profileId } = this.profiles.get(request.profileId ?? this.profiles.ofSpace(spaceId));
    const tabId = newId('tab');
    await this.add(
      tabId,
      { spaceId, projectId, profileId, context, isPrivate, openedBy: request.openedBy },
      toUrl(url),
    );
    if (request.show !== false) await this.show(tabId, request);
    return this.tab(tabId);
  }

  async show(tabId: string, { focus, activate, spares, placement = 'beside' }: Partial<NewTab> = {}): Promise<void> {
    const { spaceId, context } = this.tab(tabId);
    const pane = { kind: BROWSER_PANE, key: tabId, title: 'Browser', transient: context !== null };
    const staysBehind = ({ kind, key }: Pane): boolean => kind === BROWSER_PANE && spares?.(key) === true;
    await this.spaces.showPane({ ...pane, spaceId, placement, focus, activate, staysBehind });
  }

  /** A tab that is unpinned while it has no pane is closed: nothing would lead to it. */
  async pin({ tabId, context }: Tab, pinned: boolean, folder: string | null): Promise<void> {
    if (context !== null)
      throw new ToolError('CONFLICT', 'A private or throwaway tab is never stored, so it cannot be pinned.');
    this.tabs.update(tabId, { pinned, folder: pinned ? folder : null });
    await (pinned || this.hasPane(tabId) ? this.tabs.save(tabId) : this.close(tabId));
  }

  async close(tabId: string): Promise<void> {
    const tab = this.tab(tabId);
    const page = this.pages.live.get(tabId);
    await Promise.all([
      page && this.pages.sleep(page, new ToolError('NOT_FOUND', `The tab ${tabId} was closed.`)),
      this.tabs.remove(tab),
      this.spaces.closePanes(BROWSER_PANE, tabId),
    ]);
    const { profileId, context } = tab;
    if (context && !this.tabs.all.values().some((each) => each.profileId === profileId && each.context === context))
      await this.engines.discard(profileId, context);
  }

  /** The tab's page, woken if need be. Prefer `use`, which also notices when it is gone or hung. */
  async page(tabId: string, { restore = true } = {}): Promise<LivePage> {
    await this.watchdog.recovery(tabId);
    return this.pages.wake(tabId, restore);
  }

  /**
   * Runs `work` on the tab's page, and fails with the cause as soon as that crashes, closes or hangs. The next call
   * then works. With `restore: false` a tab that had no page is left blank, for work that will navigate anyway.
   */
  async use<Value>(
    tabId: string,
    context: CallContext,
    work: (page: LivePage) => Promise<Value>,
    options?: { restore?: boolean },
  ): Promise<Value> {
    if (this.tab(tabId).isPrivate) context.keepPrivate();
    const release = this.hold(tabId);
    try {
      const page = await this.page(tabId, options);
      context.signal.throwIfAborted();
      page.signal.throwIfAborted();
      page.calls++;
      return await this.watchdog
        .guard(page, context.signal, () => page.afterScreenshots(() => work(page)))
        .finally(() => page.calls--);
    } finally {
      release();
    }
  }

  /** Keeps a tab from being unloaded until the result is called. */
  hold(tabId: string): Dispose {
    return this.pages.hold(tabId);
  }

  /** Resolves when the new document has committed, with the failure if it could not be had. A download is none. */
  async navigate(page: LivePage, address: string): Promise<TabFailure | null> {
    const url = toUrl(address);
    if (this.tab(page.tabId).dialog) await this.answerDialog(page.tabId, false);
    await this.watchdog.freeIfHung(page);
    page.sentTo = url;
    const { errorText } = await page.cdp.send('Page.navigate', { url });
    if (url === BLANK_URL) this.tabs.update(page.tabId, { url });
    return errorText && !/ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/.test(errorText) ? failureOf(errorText) : null;
  }

  async answerDialog(tabId: string, accept: boolean, promptText?: string): Promise<void> {
    const page = this.pages.live.get(tabId);
    if (!this.tab(tabId).dialog || !page) throw new ToolError('CONFLICT', 'This tab shows no dialog.');
    await page.cdp.send('Page.handleJavaScriptDialog', { accept, promptText });
  }

  /** Answers the pending file chooser with absolute paths on the server. None cancels it. */
  async chooseFiles(tabId: string, files: string[]): Promise<void> {
    const page = this.pages.live.get(tabId);
    const asked = this.tab(tabId).fileChooser;
    if (!asked || !page?.fileChooser) throw new ToolError('CONFLICT', 'This tab is not asking for a file.');
    if (files.length > 1 && !asked.multiple) throw new ToolError('VALIDATION_ERROR', 'This field takes one file.');
    const { cdp, backendNodeId } = page.fileChooser;
    page.fileChooser = undefined;
    this.tabs.update(tabId, { fileChooser: null });
    if (files.length > 0) await cdp.send('DOM.setFileInputFiles', { files, backendNodeId });
  }

  /** For work that nobody waits for. A `ToolError` is already on show in the tab. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (!(error instanceof ToolError)) this.core.log.warn({ err: error }, 'a browser task failed');
    });
  }

  private hasPane(tabId: string): boolean {
    return this.spaces.panes.values().some(({ kind, key }) => kind === BROWSER_PANE && key === tabId);
  }

  private add(
    tabId: string,
    from: Pick<Tab, 'spaceId' | 'projectId' | 'profileId' | 'context' | 'isPrivate' | 'openedBy'>,
    url: string,
    openerId: string | null = null,
  ): Promise<void> {
    if (this.tabs.all.values().length >= MAX_TABS)
      throw new ToolError('LIMIT_EXCEEDED', `${MAX_TABS} tabs are open. Close some first.`);
    const { spaceId, projectId, profileId, context, isPrivate } = from;
    const { kind, id, name } = from.openedBy;
    return this.tabs.add({
      ...{ tabId, spaceId, projectId, profileId, context, isPrivate, url, openerId, openedBy: { kind, id, name } },
      ...{ title: '', favicon: null, pinned: false, folder: null, createdAt: Date.now() },
    });
  }

  private async adoptPopup(engine: Engine, target: PageTarget): Promise<void> {
    const opener = this.pages.openerOf(engine, target);
    if (!opener) return engine.dismiss(target);
    const popupId = newId('tab');
    try {
      this.inBackground(this.add(popupId, this.tab(opener.tabId), BLANK_URL, opener.tabId));
    } catch {
      return engine.dismiss(target);
    }
    this.events.emit({ type: 'popup', tabId: opener.tabId, popupId });
    this.pages.adopt(popupId, opener.jar, target).catch(ignore);
    // The user's own click takes them to its window. An agent's leaves them where they are.
    if (this.hasPane(opener.tabId)) await this.show(popupId, { focus: opener.wasUsersTurn() });
  }
}
