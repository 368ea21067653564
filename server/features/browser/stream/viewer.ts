import type { RawData, WebSocket } from 'ws';
import { type Dispose, Emitter } from '../../../core/index.ts';
import { PaneMessage, type PlacedNotice } from '../../../protocol/browser/browser-stream.ts';
import { ignore } from '../tabs/live-page.ts';
import type { View } from './emulation.ts';
import { dispatchInput } from './input.ts';
import { Link } from './link.ts';
import type { Screen } from './screen.ts';
import { Wheel } from './wheel.ts';

/** An input that is still unhandled after this long may mean a hung page. */
const STALL_MS = 3000;
/** Past this backlog, pointer moves are dropped: the page is not keeping up. */
const MAX_UNHANDLED = 200;
const CLOSE_BAD_MESSAGE = 1007;

/** One pane's stream: pictures and notices out, input in. */
export class Viewer {
  readonly resized = new Emitter<View>();
  /** True when input has gone unhandled for a while, and false when it is handled after all. */
  readonly stalled = new Emitter<boolean>();
  view: View | undefined;
  private screen: Screen | undefined;
  private leave: Dispose = () => {};
  private readonly link: Link;
  private actedAt = Number.NEGATIVE_INFINITY;
  private unhandled = 0;
  /** Of those, the ones that are not keys. */
  private unhandledOthers = 0;
  private isStalled = false;
  private readonly stall = setTimeout(() => this.markStalled(this.unhandled > 0), STALL_MS).unref();
  private pasting: Promise<unknown> | undefined;
  private handled: Promise<unknown> = Promise.resolve();
  private readonly wheel = new Wheel((turn) => {
    if (this.screen) this.act(this.screen, turn);
    return this.handled;
  });

  constructor(private readonly socket: WebSocket) {
    this.link = new Link(socket);
    const pingedAt = performance.now();
    socket.once('pong', () => this.link.noteRoundTrip(performance.now() - pingedAt)).ping();
    socket.on('message', (data) => this.receive(data));
    socket.once('close', () => this.show(undefined));
  }

  show(screen: Screen | undefined): void {
    this.leave();
    this.leave = (): void => {};
    this.screen = screen;
    if (!screen) return;
    if (this.view) screen.update({ view: this.view });
    const { cast, companion } = screen.show();
    const steps = [
      this.view?.isNative ? screen.page.actedNatively.on(() => this.takeTurn(screen, true)) : cast.add(this.link),
      companion.noticed.on((notice) => this.notify(notice)),
    ];
    this.leave = (): void => {
      for (const step of steps) step();
    };
  }

  private notify(notice: PlacedNotice): void {
    // A native view has its own pointer, tooltips and clipboard.
    if (this.view?.isNative && (notice.type === 'hover' || notice.type === 'copy')) return;
    const isForAll = notice.type === 'hover' || notice.type === 'found';
    const isMine = this.screen?.page.wasUsersTurn() && this.screen.page.userActedAt === this.actedAt;
    // A popup, or a write to the clipboard, is only for the pane in which the user has just acted.
    if (!isForAll && !isMine) return;
    const scale = this.screen?.show().cast.pageScale ?? 1;
    const box = notice.box && Object.fromEntries(Object.entries(notice.box).map(([key, size]) => [key, size * scale]));
    this.socket.send(JSON.stringify({ ...notice, box }));
  }

  private receive(data: RawData): void {
    let message: PaneMessage;
    try {
      message = PaneMessage.parse(JSON.parse(String(data)));
    } catch {
      this.socket.close(CLOSE_BAD_MESSAGE, 'This is not a message that a browser pane sends.');
      return;
    }
    if (message.type === 'ack') this.link.acknowledge();
    else if (message.type === 'view') {
      const isSwitch = message.isNative !== this.view?.isNative;
      this.view = message;
      if (isSwitch) this.show(this.screen);
      else this.screen?.update({ view: message });
      this.resized.emit(message);
    } else if (message.type === 'wheel') this.wheel.turn(message);
    else if (this.screen) {
      if (message.type !== 'mouse' || message.action !== 'mouseMoved') this.wheel.flush();
      this.act(this.screen, message);
    }
  }

  private takeTurn(screen: Screen, decidesSize: boolean): void {
    this.actedAt = performance.now();
    screen.page.userActedAt = this.actedAt;
    // Of two windows that show one tab, the one in use decides its size.
    if (decidesSize && this.view) screen.update({ view: this.view });
  }

  private act(screen: Screen, message: Exclude<PaneMessage, { type: 'ack' | 'view' }>): void {
    const isMove = message.type === 'wheel' || (message.type === 'mouse' && message.action === 'mouseMoved');
    if (isMove && this.unhandled > MAX_UNHANDLED) return;
    const { page } = screen;
    const { cast, companion } = screen.show();
    if (!isMove) this.takeTurn(screen, message.type === 'mouse');
    if (message.type !== 'mouse' || message.buttons > 0) cast.touch();
    const isPageOnMac = page.jar.engine.version.userAgent.includes('Macintosh');
    const platforms = { isUserOnMac: this.view?.isMac ?? false, isPageOnMac };
    const deliver = (): Promise<unknown> =>
      message.type === 'paste' || message.type === 'choose' || message.type === 'find'
        ? companion.ask(message)
        : dispatchInput(page.cdp, message, platforms, cast.pageScale);
    if (this.unhandled++ === 0) this.stall.refresh();
    // A key need not wait for a screenshot, unless it would overtake a click that does.
    const isUrgent = message.type === 'key' && this.unhandledOthers === 0;
    const others = message.type === 'key' ? 0 : 1;
    this.unhandledOthers += others;
    const inTurn = (): Promise<unknown> => (isUrgent ? deliver() : page.afterScreenshots(deliver));
    const handled = (this.pasting?.then(inTurn) ?? inTurn()).catch(ignore).then(() => {
      this.unhandled--;
      this.unhandledOthers -= others;
      this.stall.refresh();
      this.markStalled(false);
      if (this.pasting === handled) this.pasting = undefined;
    });
    this.handled = handled;
    // Input events would overtake a script's work, so those that follow one wait for it.
    if (message.type === 'paste' || message.type === 'choose') this.pasting = handled;
  }

  private markStalled(isStalled: boolean): void {
    if (isStalled !== this.isStalled) this.stalled.emit(isStalled);
    this.isStalled = isStalled;
  }
}
