import { Emitter } from '../../../core/index.ts';
import { PageNotice, type PaneMessage, type PlacedNotice } from '../../../protocol/browser/browser-stream.ts';
import clipboardShim from '../page/companion/clipboard-shim.ts?script';
import source from '../page/companion/main.ts?script';
import { type FrameSession, ignore, type LivePage } from '../tabs/live-page.ts';
import { boxOf, callInWorld, World, type WorldContext } from '../tabs/world.ts';

const PLACED = new Set<PageNotice['type']>(['select', 'suggestions', 'picker', 'menu', 'focus']);
const ANSWERED = new Set<PageNotice['type']>(['select', 'suggestions', 'picker']);

/** Berth's script in a page that is shown. It reports what the screencast leaves out, and takes the answers. */
export class Companion {
  readonly noticed = new Emitter<PlacedNotice>();
  private readonly world = new World('berthPane', source);
  private asker: WorldContext | undefined;
  private reports: Promise<unknown> = Promise.resolve();

  constructor(private readonly page: LivePage) {
    this.world.reported.on(({ message, ...context }) => {
      const notice = PageNotice.safeParse(message).data;
      if (notice) this.reports = this.reports.then(() => this.report(notice, context));
    });
    for (const session of page.sessions()) this.install(session);
  }

  install(session: FrameSession): void {
    if (!this.world.install(session)) return;
    const shim = { source: clipboardShim, runImmediately: true };
    session.cdp.send('Page.addScriptToEvaluateOnNewDocument', shim).catch(ignore);
  }

  /** Each document decides for itself: the focused one pastes, and the topmost one finds. */
  async ask(message: Extract<PaneMessage, { type: 'paste' | 'choose' | 'find' }>): Promise<void> {
    const everywhere = this.world.contextsOf(this.page.sessions());
    const contexts = message.type !== 'choose' ? everywhere : this.asker ? [this.asker] : [];
    await Promise.all(contexts.map((context) => callInWorld(context, message.type, message)));
  }

  private async report(notice: PageNotice, context: WorldContext): Promise<void> {
    if (ANSWERED.has(notice.type)) this.asker = context;
    const { objectId } = (PLACED.has(notice.type) && (await callInWorld(context, 'subject', undefined, false))) || {};
    const box = objectId ? await boxOf(context.session, { objectId }).catch(ignore) : undefined;
    if (objectId) context.session.cdp.send('Runtime.releaseObject', { objectId }).catch(ignore);
    this.noticed.emit({ ...notice, box });
  }
}
