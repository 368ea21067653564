import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { USER_ACTED } from '../../server/protocol/workbench/desktop.ts';
import type { Params, Partition, View, ViewListener } from './views.ts';

/** As long as Chromium lets a click open a window. */
const GESTURE_MS = 5000;
const OPENABLE = /^(https?:|blob:|about:blank|$)/;

export interface Context {
  browserContextId: string;
  partition: Partition;
  downloadPath?: string;
}

/** What a page shares with the other pages of its browser. */
export interface Surroundings {
  emit(method: string, params: Params, sessionId?: string): void;
  adopt(view: View, context: Context, opener: { openerId: string; canAccessOpener: boolean }): void;
  sessions: Map<string, RelayedPage>;
  pages: Map<string, RelayedPage>;
  /** How to cancel each running download. */
  downloads: Map<string, () => void>;
}

function isGesture(method: string, { type, userGesture }: Params): boolean {
  return userGesture === true || (method.startsWith('Input.') && type !== 'mouseMoved' && type !== 'mouseWheel');
}

/** One view, as a target with a session. It stands in for the parts of Chrome that Electron lacks. */
export class RelayedPage implements ViewListener {
  readonly sessionId = randomUUID();
  /** Further sessions on the page itself, as DevTools take. They are the browser's children, not the page's. */
  private readonly siblings = new Set<unknown>();
  private readonly held = new Map<unknown, (isAllowed: boolean) => void>();
  private gestureAt = Number.NEGATIVE_INFINITY;
  private inputsUnderWay = 0;
  private resume: () => void = () => {};
  private readonly resumed = new Promise<void>((resolve) => {
    this.resume = resolve;
  });

  constructor(
    readonly view: View,
    readonly context: Context,
    private readonly around: Surroundings,
  ) {
    view.listener = this;
    around.pages.set(view.targetId, this);
    around.sessions.set(this.sessionId, this);
  }

  async send(method: string, params: Params, sessionId: string = this.sessionId): Promise<unknown> {
    const answer = this.held.get(params.requestId);
    if (answer) return answer(method === 'Fetch.continueRequest');
    if (method === 'Runtime.runIfWaitingForDebugger') this.resume();
    if (isGesture(method, params)) this.gestureAt = performance.now();
    const inputs = Number(method.startsWith('Input.'));
    this.inputsUnderWay += inputs;
    try {
      return await this.view.send(method, params, sessionId === this.sessionId ? undefined : sessionId);
    } finally {
      this.inputsUnderWay -= inputs;
    }
  }

  event(method: string, params: Params, sessionId?: string): void {
    // `downloads` reports these, under ids by which their files can be found.
    if (method.startsWith('Page.download')) return;
    const { sessions, emit } = this.around;
    if (method === 'Target.attachedToTarget') {
      sessions.set(String(params.sessionId), this);
      if ((params.targetInfo as Params).targetId === this.view.targetId) this.siblings.add(params.sessionId);
    } else if (method === 'Target.detachedFromTarget') sessions.delete(String(params.sessionId));
    const isOfBrowser = method.startsWith('Target.') && this.siblings.has(params.sessionId);
    emit(method, params, isOfBrowser ? undefined : sessionId || this.sessionId);
  }

  closed(): void {
    const { pages, sessions, emit } = this.around;
    const { targetId } = this.view;
    if (!pages.delete(targetId)) return;
    this.resume();
    for (const answer of this.held.values()) answer(false);
    for (const [sessionId, page] of sessions) {
      if (page !== this) continue;
      sessions.delete(sessionId);
      emit('Target.detachedFromTarget', { sessionId, targetId });
    }
    emit('Target.targetDestroyed', { targetId });
  }

  userActed(): void {
    this.gestureAt = performance.now();
    this.around.emit(USER_ACTED, {}, this.sessionId);
  }

  isDriven(): boolean {
    return this.inputsUnderWay > 0;
  }

  /** Electron has no popup blocker. Each click or key is good for one window. */
  mayOpen(url: string): boolean {
    const wasAskedFor = performance.now() - this.gestureAt < GESTURE_MS;
    this.gestureAt = Number.NEGATIVE_INFINITY;
    return wasAskedFor && OPENABLE.test(url);
  }

  opened(popup: View, canAccessOpener: boolean): void {
    this.around.adopt(popup, this.context, { openerId: this.view.targetId, canAccessOpener });
  }

  async mayLoad(url: string, method: string): Promise<boolean> {
    await this.resumed;
    const frameId = this.view.targetId;
    if (!this.around.pages.has(frameId)) return false;
    const requestId = randomUUID();
    const request = { url, method, headers: {} };
    return new Promise<boolean>((answer) => {
      this.held.set(requestId, answer);
      this.event('Fetch.requestPaused', { requestId, request, frameId, resourceType: 'Document' });
    }).finally(() => this.held.delete(requestId));
  }

  downloads({ url, name, cancel }: Parameters<ViewListener['downloads']>[0]): ReturnType<ViewListener['downloads']> {
    const { downloadPath } = this.context;
    if (!downloadPath) return undefined;
    const { emit, downloads } = this.around;
    const guid = randomUUID();
    downloads.set(guid, cancel);
    emit('Page.downloadWillBegin', { guid, url, suggestedFilename: name, frameId: this.view.targetId }, this.sessionId);
    return {
      path: join(downloadPath, guid),
      report: (progress) => {
        if (progress.state !== 'inProgress') downloads.delete(guid);
        emit('Browser.downloadProgress', { guid, ...progress });
      },
    };
  }
}
