import { once } from 'node:events';
import type { CDPSession, ProtocolError } from 'puppeteer-core';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { Emitter } from '../../../core/index.ts';
import { DEVTOOLS_PANE, NO_EMULATION } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Spaces } from '../../spaces/index.ts';
import type { Browser } from '../browser.ts';
import frontEndScript from '../page/develop/devtools-socket.ts?script';
import { UNSEEN } from '../stream/emulation.ts';
import { Screen } from '../stream/screen.ts';
import { Viewer } from '../stream/viewer.ts';
import { ignore, LivePage } from '../tabs/live-page.ts';

/** The front end that every Chromium ships. `ws` makes it use a WebSocket, which Berth's script stands in for. */
const FRONT_END = 'devtools://devtools/bundled/devtools_app.html?ws=berth';

const Command = z.object({ id: z.int(), method: z.string(), params: z.unknown(), sessionId: z.string().optional() });

/** Carries CDP between a front end and a session of its own on the inspected page, with that one's children. */
function relay(frontEnd: CDPSession, root: CDPSession): void {
  const sessions = new Map<string | undefined, CDPSession>();
  const deliver = (message: object): void => {
    const expression = `berthDeliver(${JSON.stringify(JSON.stringify(message))})`;
    frontEnd.send('Runtime.evaluate', { expression }).catch(ignore);
  };
  const follow = (session: CDPSession, sessionId?: string): void => {
    sessions.set(sessionId, session);
    session.on('Target.attachedToTarget', (event) => {
      const child = root.connection()?.session(event.sessionId);
      if (child) follow(child, event.sessionId);
    });
    session.on('Target.detachedFromTarget', (event) => sessions.delete(event.sessionId));
    session.on(
      '*',
      (method: unknown, params?: unknown) => typeof method === 'string' && deliver({ method, params, sessionId }),
    );
  };
  follow(root);
  frontEnd.on('Runtime.bindingCalled', ({ name, payload }) => {
    const command = name === 'berthReport' ? Command.safeParse(JSON.parse(payload)).data : undefined;
    if (!command) return;
    const { id, method, params, sessionId } = command;
    (
      sessions.get(sessionId)?.send(method as never, params as never) ?? Promise.reject(new Error('No such session'))
    ).then(
      (result: unknown) => deliver({ id, result, sessionId }),
      ({ code = -32000, originalMessage, message }: ProtocolError) =>
        deliver({ id, sessionId, error: { code, message: originalMessage || message } }),
    );
  });
}

/** Chromium's own DevTools for a tab, as a page that is streamed like any other. No debugging port is involved. */
export class DevTools {
  private readonly open = new Map<string, Promise<Screen>>();

  constructor(
    private readonly browser: Browser,
    private readonly spaces: Spaces,
  ) {
    spaces.paneClosed.on(({ kind, key }) => kind === DEVTOOLS_PANE && this.close(key));
    browser.events.on(
      ({ type, tabId }) => type === 'closed' && browser.inBackground(spaces.closePanes(DEVTOOLS_PANE, tabId)),
    );
  }

  async show(tabId: string): Promise<void> {
    const { spaceId } = this.browser.tab(tabId);
    const pane = { kind: DEVTOOLS_PANE, key: tabId, title: 'DevTools', transient: true };
    await this.spaces.showPane({ ...pane, spaceId, placement: 'bottom', focus: true });
  }

  /** Opens them if need be, and gives what takes a pane's stream. */
  async prepare(tabId: string): Promise<(socket: WebSocket) => void> {
    const opening = this.open.get(tabId) ?? this.start(tabId);
    this.open.set(tabId, opening);
    const screen = await opening.catch((error: unknown) => {
      this.open.delete(tabId);
      throw error;
    });
    return (socket) => {
      const { signal } = screen.page;
      const close = (): void => socket.close();
      if (signal.aborted) return close();
      const viewer = new Viewer(socket);
      const stop = viewer.resized.on(() => {
        stop();
        viewer.show(screen);
      });
      signal.addEventListener('abort', close);
      socket.once('close', () => signal.removeEventListener('abort', close));
    };
  }

  private async close(tabId: string): Promise<void> {
    (await this.open.get(tabId)?.catch(ignore))?.page.end(new ToolError('NOT_FOUND', 'DevTools were closed.'));
  }

  private async start(tabId: string): Promise<Screen> {
    const inspected = await this.browser.page(tabId);
    const { engine, browserContextId } = inspected.jar;
    const page = new LivePage(tabId, inspected.jar, await engine.newPage(browserContextId), new Emitter());
    const release = this.browser.hold(tabId);
    const end = (): void => page.end(inspected.signal.reason);
    let session: CDPSession | null = null;
    page.signal.addEventListener('abort', () => {
      this.open.delete(tabId);
      inspected.signal.removeEventListener('abort', end);
      release();
      session?.detach().catch(ignore);
      void engine.closePage(page.frameId);
    });
    inspected.signal.addEventListener('abort', end);
    page.cdp.on('Inspector.targetCrashed', end);
    try {
      const { sessionId } = await engine.cdp.send('Target.attachToTarget', {
        targetId: inspected.frameId,
        flatten: true,
      });
      session = engine.cdp.session(sessionId);
      if (session) relay(page.cdp, session);
      await page.prepare();
      await page.cdp.send('Runtime.addBinding', { name: 'berthReport' });
      await page.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: frontEndScript });
      const screen = new Screen(page, { view: UNSEEN, zoom: 1, emulation: NO_EMULATION });
      const loaded = new Promise((resolve) => page.cdp.once('Page.loadEventFired', resolve));
      const { errorText } = await page.cdp.send('Page.navigate', { url: FRONT_END });
      if (errorText) throw new ToolError('TOOL_FAILED', `This browser would not open its DevTools (${errorText}).`);
      await Promise.race([loaded, once(page.signal, 'abort')]);
      return screen;
    } catch (error) {
      end();
      throw error;
    }
  }
}
