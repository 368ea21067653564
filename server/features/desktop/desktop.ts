import type { WebSocket } from 'ws';
import { Collection, type Logger } from '../../core/index.ts';
import { type DesktopView, HOSTING, USER_ACTED } from '../../protocol/workbench/desktop.ts';
import type { Browser, Engine, LivePage } from '../browser/index.ts';
import { DesktopHost } from './desktop-host.ts';

export const ALREADY_ATTACHED = 'A desktop app is attached already. Quit that one first.';
const CLOSE_REFUSED = 1008;

/** Gives tabs to the desktop app while it is attached, and takes them back when it goes, however it goes. */
export class Desktop {
  readonly views = new Collection<DesktopView>();
  private host: DesktopHost | undefined;

  constructor(
    private readonly browser: Browser,
    private readonly log: Logger,
  ) {
    browser.attached.on(({ page, parent }) => parent || this.follow(page));
  }

  get isAttached(): boolean {
    return this.host !== undefined;
  }

  async attach(socket: WebSocket): Promise<void> {
    if (this.host) return socket.close(CLOSE_REFUSED, ALREADY_ATTACHED);
    const { engines } = this.browser;
    const host = new DesktopHost(socket, this.log);
    this.host = host;
    const own: Engine[] = [];
    const stopWatching = engines.started.on((engine) => host.serves(engine.hosted) && own.push(engine));
    socket.once('close', () => {
      this.host = undefined;
      engines.dismissGuest();
      stopWatching();
      // The app's leaving is no crash of Chromium's, which would count towards leaving that stopped.
      for (const engine of own) void engine.close();
      host.end();
    });
    await engines.welcome(host);
    socket.send(HOSTING);
  }

  private follow(page: LivePage): void {
    if (!this.host?.serves(page.jar.engine.hosted)) return;
    const { tabId, frameId: targetId } = page;
    this.views.set(tabId, { tabId, targetId });
    page.signal.addEventListener('abort', () => this.views.delete(tabId));
    page.cdp.on(USER_ACTED, () => page.actedNatively.emit());
  }
}
