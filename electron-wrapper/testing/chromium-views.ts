import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer, { type CDPSession, type Protocol } from 'puppeteer-core';
import { findChromium } from '../../server/features/browser/host/find-chromium.ts';
import { defer, scratchFolder } from '../../server/testing/index.ts';
import type { Params, Partition, View, ViewListener, Views } from '../relay/views.ts';

/** A page of Chromium's, with no more than an Electron view has: a debugger of its own. */
class ChromiumView implements View {
  listener: ViewListener | undefined;
  private readonly sessions = new Map<string | undefined, CDPSession>();
  private gate: Promise<unknown> | undefined;
  private isHolding = false;

  constructor(
    readonly targetId: string,
    session: CDPSession,
    private readonly browser: CDPSession,
  ) {
    this.follow(session);
  }

  async send(method: string, params: Params, sessionId?: string): Promise<unknown> {
    const session = this.sessions.get(sessionId) as CDPSession;
    if (this.gate) await this.gate;
    return session.send(method as never, params as never).catch(({ originalMessage, message }) => {
      throw new Error(originalMessage || message);
    });
  }

  close(): void {
    this.browser.send('Target.closeTarget', { targetId: this.targetId }).catch(() => {});
  }

  /** Keeps a popup's first document from the debugger, and asks about it, as happens in Electron. */
  holdFirstDocument(): void {
    const session = this.sessions.get(undefined) as CDPSession;
    this.gate = session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    this.isHolding = true;
  }

  private async ask(session: CDPSession, { requestId, request }: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    if (await this.listener?.mayLoad(request.url, request.method))
      await session.send('Fetch.continueRequest', { requestId });
    else await session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
  }

  private follow(session: CDPSession, sessionId?: string): void {
    this.sessions.set(sessionId, session);
    session.on('*', (method: unknown, params?: unknown) => {
      if (typeof method !== 'string') return;
      if (method === 'Page.frameNavigated') this.isHolding = false;
      if (method === 'Fetch.requestPaused' && this.isHolding)
        return void this.ask(session, params as never).catch(() => {});
      const child =
        method === 'Target.attachedToTarget' && session.connection()?.session(String((params as Params).sessionId));
      if (child) this.follow(child, child.id());
      this.listener?.event(method, params as Params, sessionId);
    });
  }
}

/** Stands where Electron does, with a real Chromium. A profile's jar lasts as long as this does. */
export async function chromiumViews(): Promise<Views & { all: Map<string, View> }> {
  const launched = await puppeteer.launch({
    executablePath: (findChromium() as { path: string }).path,
    pipe: true,
    defaultViewport: null,
    waitForInitialPage: false,
    // Puppeteer would else set every page up for itself.
    targetFilter: (target) => target.type() === 'browser',
    args: [
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,BackForwardCache',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  });
  defer(() => launched.close());
  const browser = await launched.target().createCDPSession();
  const all = new Map<string, ChromiumView>();
  const downloadPath = scratchFolder();
  const downloads = new Map<string, ReturnType<ViewListener['downloads']>>();

  browser.on('Target.attachedToTarget', ({ sessionId, targetInfo: { targetId, openerId, canAccessOpener } }) => {
    if (all.has(targetId)) return;
    const view = new ChromiumView(targetId, browser.connection()?.session(sessionId) as CDPSession, browser);
    all.set(targetId, view);
    const opener = all.get(openerId ?? '')?.listener;
    if (!opener) return;
    if (!opener.mayOpen('')) return void view.send('Runtime.runIfWaitingForDebugger', {}).finally(() => view.close());
    view.holdFirstDocument();
    opener.opened(view, canAccessOpener);
  });
  browser.on('Target.targetDestroyed', ({ targetId }) => {
    all.get(targetId)?.listener?.closed();
    all.delete(targetId);
  });
  browser.on('Browser.downloadWillBegin', ({ guid, frameId, url, suggestedFilename: name }) =>
    downloads.set(guid, all.get(frameId)?.listener?.downloads({ url, name, cancel: () => {} })),
  );
  browser.on('Browser.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
    const wanted = downloads.get(guid);
    if (wanted && state === 'completed') writeFileSync(wanted.path, readFileSync(join(downloadPath, guid)));
    wanted?.report({ state, receivedBytes, totalBytes });
  });
  const filter = [{ type: 'page' }];
  await browser.send('Target.setDiscoverTargets', { discover: true, filter });
  await browser.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter });

  const newPartition = async (isKept: boolean): Promise<Partition> => {
    const jar = await browser.send('Target.createBrowserContext');
    await browser.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath,
      eventsEnabled: true,
      ...jar,
    });
    return {
      open: async () => {
        const { targetId } = await browser.send('Target.createTarget', { url: 'about:blank', newWindow: true, ...jar });
        return all.get(targetId) as View;
      },
      permit: (name, isGranted, origin) =>
        browser.send('Browser.setPermission', {
          permission: { name },
          setting: isGranted ? 'granted' : 'denied',
          origin,
          ...jar,
        }),
      close: async () => void (isKept || (await browser.send('Target.disposeBrowserContext', jar))),
    };
  };
  const kept = new Map<string, Promise<Partition>>();
  return {
    all,
    version: await browser.send('Browser.getVersion'),
    partition(profileId) {
      if (profileId === null) return newPartition(false);
      kept.set(profileId, kept.get(profileId) ?? newPartition(true));
      return kept.get(profileId) as Promise<Partition>;
    },
  };
}
