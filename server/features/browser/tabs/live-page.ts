import { setMaxListeners } from 'node:events';
import type { CDPSession, Protocol } from 'puppeteer-core';
import { Emitter, within } from '../../../core/index.ts';
import type { PageTarget } from '../host/engine.ts';
import type { Jar } from '../host/engines.ts';
import { AUTO_ATTACH, releaseWorker } from '../requests/dedicated-workers.ts';

/** A screenshot of a page that is hung, or shows a dialog, never comes. Input waits no longer than this for it. */
const SCREENSHOT_PATIENCE_MS = 3000;
/** As long as a click lets a page open a window. */
const USER_TURN_MS = 5000;

/** The CDP session of a page, or of a frame in it that runs in another process. */
export interface FrameSession {
  cdp: CDPSession;
  /** The id of the session's topmost frame. */
  frameId: string;
  /** Undefined for the page's own session. */
  parent: FrameSession | undefined;
}

export interface SessionEvent extends FrameSession {
  page: LivePage;
}

/** For a command whose failure only means that its page has gone. */
export function ignore(): undefined {
  return undefined;
}

/** A tab's page in Chromium, from its waking until it is closed, unloaded or crashes. */
export class LivePage {
  readonly cdp: CDPSession;
  /** The main frame's id, which is also the target's. */
  readonly frameId: string;
  readonly main: FrameSession;
  /** Its browser context, which unlike a jar's is named for the default one too. */
  readonly contextId: string | undefined;
  /** The sessions of cross-origin frames, at any depth, by frame id. */
  readonly frames = new Map<string, FrameSession>();
  /** Aborts when the page is gone, with a `ToolError` that says why. */
  readonly signal: AbortSignal;
  readonly frameDetached = new Emitter<FrameSession>();
  /** The user has pressed a key or a button in its native view, where input does not pass the server. */
  readonly actedNatively = new Emitter<void>();
  /** The input that waits for files. */
  fileChooser: { cdp: CDPSession; backendNodeId: number; frameId: string } | undefined;
  /** Chromium holds back commands from the start of a navigation until it commits. */
  isNavigating = false;
  /** False while it still shows the blank document that it was born with. */
  hasCommitted = false;
  /** The page that holds a handle on this one, as `window.open` gives. */
  opener: LivePage | undefined;
  /** When it last asked for a link in a new tab, which Chromium opens with no trace of where it came from. */
  askedForTabAt = Number.NEGATIVE_INFINITY;
  /** The address that Berth itself last sent it to, as opposed to one that its document chose. */
  sentTo: string | undefined;
  usedAt = performance.now();
  /** When the user last pressed a key or a button in it. */
  userActedAt = Number.NEGATIVE_INFINITY;
  /** How many tool calls are using it. */
  calls = 0;
  private screenshots: Promise<unknown> | undefined;
  private readonly life = new AbortController();

  constructor(
    readonly tabId: string,
    readonly jar: Jar,
    { session, info }: PageTarget,
    private readonly attached: Emitter<SessionEvent>,
  ) {
    this.cdp = session;
    this.frameId = info.targetId;
    this.main = { cdp: session, frameId: info.targetId, parent: undefined };
    this.contextId = info.browserContextId;
    this.signal = this.life.signal;
    // Each call under way on the page listens, so more than Node's ten are no sign of a leak.
    setMaxListeners(Infinity, this.signal);
  }

  sessions(): FrameSession[] {
    return [this.main, ...this.frames.values()];
  }

  /** Sets a session up and lets it run. Chromium takes commands in order, so listeners need not be awaited. */
  async prepare(frame: FrameSession = this.main): Promise<void> {
    const { cdp } = frame;
    cdp.on('Target.attachedToTarget', (event) => this.adoptFrame(frame, event));
    cdp.on('Target.detachedFromTarget', ({ sessionId }) => this.dropFrame(sessionId));
    const sent = [cdp.send('Page.enable'), cdp.send('Runtime.enable'), cdp.send('Target.setAutoAttach', AUTO_ATTACH)];
    // Keeps it drawing and focused, though no window of it is in front.
    if (!frame.parent) sent.push(cdp.send('Emulation.setFocusEmulationEnabled', { enabled: true }));
    this.attached.emit({ ...frame, page: this });
    await Promise.allSettled([...sent, cdp.send('Runtime.runIfWaitingForDebugger')]);
  }

  /** Whether what it does now is likely the user's doing. */
  wasUsersTurn(): boolean {
    return performance.now() - this.userActedAt < USER_TURN_MS;
  }

  isTakingScreenshot(): boolean {
    return this.screenshots !== undefined;
  }

  isIdle(): boolean {
    return this.calls === 0 && !this.isNavigating && !this.screenshots;
  }

  /** An image in base64. Chromium rescales the page to take it, and would misplace pointer input meanwhile. */
  screenshot(request: Protocol.Page.CaptureScreenshotRequest): Promise<string> {
    const shot = this.afterScreenshots(() => this.cdp.send('Page.captureScreenshot', request));
    const over = within(SCREENSHOT_PATIENCE_MS, shot.catch(ignore)).then(() => {
      if (this.screenshots === over) this.screenshots = undefined;
    });
    this.screenshots = over;
    return shot.then(({ data }) => data);
  }

  /** Runs `work` at once, or as soon as no screenshot is being taken. */
  afterScreenshots<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.screenshots ? this.screenshots.then(work) : work();
  }

  /** Whether its main thread answers within this time. */
  responds(timeout: number): Promise<boolean> {
    return this.cdp.send('Runtime.evaluate', { expression: '0' }, { timeout }).then(
      () => true,
      (error: Error) => !error.message.includes('timed out'),
    );
  }

  end(reason: Error): void {
    this.life.abort(reason);
  }

  private adoptFrame(parent: FrameSession, { sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    const cdp = this.jar.engine.cdp.session(sessionId);
    if (!cdp) return;
    if (targetInfo.type !== 'iframe') return void releaseWorker(cdp, parent.cdp);
    const frame = { cdp, frameId: targetInfo.targetId, parent };
    this.frames.set(frame.frameId, frame);
    void this.prepare(frame);
  }

  private dropFrame(sessionId: string): void {
    for (const frame of this.frames.values()) {
      let within: FrameSession | undefined = frame;
      while (within && within.cdp.id() !== sessionId) within = within.parent;
      if (!within) continue;
      this.frames.delete(frame.frameId);
      this.frameDetached.emit(frame);
    }
  }
}
