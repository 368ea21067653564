import type { EventEmitter } from 'node:events';
import { type Session, type WebContents, WebContentsView } from 'electron';
import type { Params, View, ViewListener } from '../relay/views.ts';
import { CONFINED } from '../rules.ts';
import type { Stage } from './stage.ts';

/** A page that asks the user to stay is left when that is tried again within this time. */
const INSIST_MS = 10_000;
const TAB_PREFERENCES = { ...CONFINED, backgroundThrottling: false, focusOnNavigation: false };

/** A tab's page, as a native view. */
export class TabView implements View {
  readonly targetId: string;
  readonly native: WebContentsView;
  readonly contents: WebContents;
  listener: ViewListener | undefined;
  /** False for a popup until its first document has come. */
  isGuarded = true;
  private stayedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly stage: Stage,
    private readonly session: Session,
    adopted?: WebContents,
  ) {
    const webPreferences = { ...TAB_PREFERENCES, session };
    this.native = new WebContentsView({ webPreferences, ...(adopted && { webContents: adopted }) });
    this.native.setBackgroundColor('#fff');
    const contents = this.native.webContents;
    this.contents = contents;
    this.targetId = contents.getOrCreateDevToolsTargetId();
    contents.debugger.attach();
    contents.debugger.on('message', (_, method, params, sessionId) => this.listener?.event(method, params, sessionId));
    contents.once('destroyed', () => {
      stage.remove(this);
      this.listener?.closed();
    });
    this.watchInput();
    this.watchPrompts();
    this.watchPopups();
    stage.add(this);
  }

  send(method: string, params: Params, sessionId?: string): Promise<unknown> {
    // Electron refuses a session id that is given but empty.
    return this.contents.debugger.sendCommand(method, params, ...(sessionId ? [sessionId] : []));
  }

  close(): void {
    if (!this.contents.isDestroyed()) this.contents.close();
  }

  private watchInput(): void {
    const { contents, stage, targetId } = this;
    contents.on('before-mouse-event', (_, { type, x, y }) => {
      if (type !== 'mouseDown' || this.listener?.isDriven()) return;
      this.listener?.userActed();
      stage.tell(this, { type: 'pressed', targetId, x, y });
    });
    contents.on('before-input-event', (_, { type, key, code, control, meta, alt, shift }) => {
      if (type !== 'keyDown' || this.listener?.isDriven()) return;
      this.listener?.userActed();
      const chord = { key, code, ctrlKey: control, metaKey: meta, altKey: alt, shiftKey: shift };
      if (control || meta || alt || /^F\d/.test(key)) stage.tell(this, { type: 'chord', targetId, chord });
    });
  }

  private watchPrompts(): void {
    const { contents } = this;
    // Berth answers dialogs over CDP. Electron's own box would stay open after that, and has no public switch.
    (contents as EventEmitter).removeAllListeners('-run-dialog');
    // Electron wants the answer at once, and a box that waited for it would hold up every other tab.
    contents.on('will-prevent-unload', (event) => {
      if (performance.now() - this.stayedAt < INSIST_MS) return event.preventDefault();
      this.stayedAt = performance.now();
      this.stage.tell(this, { type: 'stayed', targetId: this.targetId });
    });
    // Unless these are refused, Electron picks the first device and the first certificate.
    contents.on('select-bluetooth-device', (event, _, choose) => {
      event.preventDefault();
      choose('');
    });
    contents.on('select-client-certificate', (event, _url, _list, choose) => {
      event.preventDefault();
      (choose as () => void)();
    });
  }

  private watchPopups(): void {
    this.contents.setWindowOpenHandler(({ url, referrer }) => {
      if (!this.listener?.mayOpen(url)) return { action: 'deny' };
      const createWindow = (options: object): WebContents => {
        const { webContents } = options as { webContents?: WebContents };
        const popup = new TabView(this.stage, this.session, webContents);
        popup.isGuarded = false;
        popup.contents.on('did-navigate', (_, arrived) => {
          popup.isGuarded ||= arrived.startsWith('http');
        });
        this.listener?.opened(popup, Boolean(webContents));
        // A link that is opened with a modifier or the middle button comes with no page.
        if (!webContents) popup.contents.loadURL(url, { httpReferrer: referrer }).catch(() => {});
        return popup.contents;
      };
      const overrideBrowserWindowOptions = { webPreferences: TAB_PREFERENCES };
      return { action: 'allow', outlivesOpener: true, overrideBrowserWindowOptions, createWindow };
    });
  }
}
