import { join } from 'node:path';
import {
  BaseWindow,
  dialog,
  type IpcMainInvokeEvent,
  nativeTheme,
  shell,
  type WebContents,
  WebContentsView,
} from 'electron';
import type { DesktopEvent, ViewPlace } from '../../server/protocol/workbench/desktop.ts';
import { CONFINED, isWorkbench } from '../rules.ts';
import type { Stage } from './stage.ts';

const OWN_PERMISSIONS = new Set(['clipboard-read', 'clipboard-sanitized-write', 'notifications', 'fullscreen']);

/** The name under which Electron remembers a window's bounds. No two open windows may share one. */
function freeName(stage: Stage): string {
  const taken = new Set([...stage.workbenches].map(({ name }) => name));
  for (let number = 1; ; number++) if (!taken.has(`workbench-${number}`)) return `workbench-${number}`;
}

/** A window that shows the workbench. Its page is a view too, so that tabs' views can lie behind it. */
export class Workbench {
  readonly name: string;
  readonly window: BaseWindow;
  readonly contents: WebContents;
  origin = '';

  constructor(private readonly stage: Stage) {
    this.name = freeName(stage);
    const size = { width: 1440, height: 900, minWidth: 480, minHeight: 360 };
    const window = new BaseWindow({ ...size, title: 'Berth', name: this.name, windowStatePersistence: true });
    const page = new WebContentsView({ webPreferences: { ...CONFINED, preload: join(__dirname, 'preload.cjs') } });
    const contents = page.webContents;
    this.window = window;
    this.contents = contents;
    // Views lie behind it, and must not show through while it loads.
    page.setBackgroundColor(nativeTheme.shouldUseDarkColors ? '#181a1f' : '#fff');
    const fillWindow = (): void => page.setBounds({ ...window.contentView.getBounds(), x: 0, y: 0 });
    window.contentView.addChildView(page);
    window.contentView.on('bounds-changed', fillWindow);
    fillWindow();
    window.on('close', () => stage.close(this));
    window.on('closed', () => contents.close());
    window.on('focus', () => contents.focus());
    contents.on('page-title-updated', (_, title) => window.isDestroyed() || window.setTitle(title));
    contents.on('did-navigate', () => stage.withdraw(this));
    contents.on('render-process-gone', () => stage.withdraw(this));
    // The page's guard is against a browser's Ctrl+W. Here it would silently refuse a reload.
    contents.on('will-prevent-unload', (event) => event.preventDefault());
    this.confine();
    this.serveBridge();
    stage.open(this);
  }

  load(url: string): Promise<void> {
    this.origin = new URL(url).origin;
    return this.contents.loadURL(url);
  }

  tell(event: DesktopEvent): void {
    if (!this.contents.isDestroyed()) this.contents.send('event', event);
  }

  /** Nothing but the workbench's own page is ever loaded where the preload script runs. */
  private confine(): void {
    const { contents } = this;
    const stay = (event: { url: string; isMainFrame: boolean; preventDefault(): void }): void => {
      if (event.isMainFrame && !isWorkbench(event.url, this.origin)) event.preventDefault();
    };
    contents.on('will-navigate', stay).on('will-redirect', stay);
    contents.setWindowOpenHandler(({ url }) => {
      if (isWorkbench(url, this.origin)) new Workbench(this.stage).load(url).catch(console.error);
      else if (/^(https?|mailto):/.test(url)) shell.openExternal(url).catch(console.error);
      return { action: 'deny' };
    });
    const allows = (name: string, { requestingUrl = '' }: { requestingUrl?: string }): boolean =>
      OWN_PERMISSIONS.has(name) && [...this.stage.workbenches].some(({ origin }) => isWorkbench(requestingUrl, origin));
    contents.session.setPermissionCheckHandler((_, name, origin, details) =>
      allows(name, { requestingUrl: details.requestingUrl || origin }),
    );
    contents.session.setPermissionRequestHandler((_, name, answer, details) => answer(allows(name, details)));
  }

  private serveBridge(): void {
    const { contents, window } = this;
    const isOwn = ({ senderFrame: frame }: Pick<IpcMainInvokeEvent, 'senderFrame'>): boolean =>
      frame !== null && frame.parent === null && isWorkbench(frame.url, this.origin) && !window.isDestroyed();
    contents.ipc.on('placeView', (event, place: ViewPlace) => isOwn(event) && this.stage.place(this, place));
    contents.ipc.handle('chooseFolder', async (event) => {
      if (!isOwn(event)) return undefined;
      return (await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] })).filePaths[0];
    });
  }
}
