import { modifiersOf } from './keyboard.ts';
import type { Send } from './stream.ts';

const BUTTONS = ['left', 'middle', 'right', 'back', 'forward'] as const;
const LINE_PX = 40;

export interface PointerOptions {
  /** A point on the screen, in the page's pixels. */
  locate(event: MouseEvent): { x: number; y: number };
  /** Whether the mouse stands in for a finger, as it does for a phone. */
  isFinger(): boolean;
  onPress(event: PointerEvent): void;
  /** A pinch, or the wheel with Ctrl. */
  onZoom(direction: number): void;
}

/** Sends what the mouse, the wheel and fingers do over `stage` to the page. */
export function forwardPointer(stage: HTMLElement, send: Send, options: PointerOptions, signal: AbortSignal): void {
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void => stage.addEventListener(type, listener, { signal, passive: false });
  const fingers = new Map<number, { id: number; x: number; y: number }>();

  const mouse = (action: 'mousePressed' | 'mouseReleased' | 'mouseMoved', event: MouseEvent): void => {
    const { buttons, detail } = event;
    const held = buttons & 1 ? 'left' : buttons & 2 ? 'right' : buttons & 4 ? 'middle' : 'none';
    const button = action === 'mouseMoved' ? held : (BUTTONS[event.button] ?? 'none');
    const clickCount = action === 'mouseMoved' ? 0 : Math.max(1, detail);
    send({
      type: 'mouse',
      action,
      ...options.locate(event),
      button,
      buttons,
      clickCount,
      modifiers: modifiersOf(event),
    });
  };
  const touch = (action: 'touchStart' | 'touchMove', event: PointerEvent): void => {
    fingers.set(event.pointerId, { id: event.pointerId, ...options.locate(event) });
    send({ type: 'touch', action, points: [...fingers.values()] });
  };

  on('pointerdown', (event) => {
    stage.setPointerCapture(event.pointerId);
    options.onPress(event);
    if (event.pointerType !== 'touch' && !(options.isFinger() && event.button === 0)) return;
    // No mouse events follow for this pointer.
    event.preventDefault();
    touch('touchStart', event);
  });
  on('pointermove', (event) => {
    if (fingers.has(event.pointerId)) touch('touchMove', event);
    else if (!options.isFinger()) mouse('mouseMoved', event);
  });
  on('pointerup', ({ pointerId }) => {
    const lifted = fingers.get(pointerId);
    fingers.delete(pointerId);
    if (lifted) send({ type: 'touch', action: 'touchEnd', points: fingers.size > 0 ? [lifted] : [] });
  });
  on('pointercancel', () => {
    if (fingers.size > 0) send({ type: 'touch', action: 'touchCancel', points: [] });
    fingers.clear();
  });
  on('pointerleave', (event) => event.pointerType !== 'touch' && mouse('mouseMoved', event));
  // Only mouse events count clicks, and report a second button while the first is held.
  for (const [type, action] of [
    ['mousedown', 'mousePressed'],
    ['mouseup', 'mouseReleased'],
  ] as const) {
    on(type, (event) => {
      event.preventDefault();
      mouse(action, event);
    });
  }
  on('contextmenu', (event) => event.preventDefault());

  let pinch = 0;
  on('wheel', (event) => {
    event.preventDefault();
    const unit = [1, LINE_PX, stage.clientHeight][event.deltaMode] ?? 1;
    const [deltaX, deltaY] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey) {
      pinch += deltaY;
      if (Math.abs(pinch) < LINE_PX) return;
      options.onZoom(-Math.sign(pinch));
      pinch = 0;
    } else send({ type: 'wheel', ...options.locate(event), deltaX, deltaY, modifiers: modifiersOf(event) });
  });
}
