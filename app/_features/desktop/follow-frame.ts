import type { Box } from '@protocol/browser/browser-stream.ts';

/** No event tells of an element that has moved, or of one that has come to lie over it. */
const LOOK_MS = 50;
/** The stream gets this head start on a view that gives way, so that no stale picture shows. */
const HANDOVER_MS = 80;

export interface FrameListener {
  onClear(isClear: boolean): void;
  onPlace(box: Box | null, hasKeyboard: boolean): void;
}

function overlaps(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** A menu or dialog counts wherever it is: a click beside it has to reach the workbench, to close it. */
function isCovered(box: DOMRect): boolean {
  if (document.querySelector('[data-modal], [role="menu"]') || document.body.style.pointerEvents === 'none')
    return true;
  return [...document.querySelectorAll('.floating')].some(
    (each) => each.checkVisibility({ visibilityProperty: true }) && overlaps(each.getBoundingClientRect(), box),
  );
}

/** Reports where a view belongs, and when the workbench needs that space, until `signal` aborts. */
export function followFrame(frame: Element, field: Element, listener: FrameListener, signal: AbortSignal): void {
  let isDragging = false;
  let clearAt = Number.NEGATIVE_INFINITY;
  let reported = '';
  const look = (): void => {
    const rect = frame.getBoundingClientRect();
    const { x, y, width, height } = rect;
    const isClear =
      width > 0 && height > 0 && !isDragging && !frame.querySelector('[data-over-page] > *') && !isCovered(rect);
    if (isClear) clearAt = performance.now();
    listener.onClear(isClear);
    const box = width > 0 && performance.now() - clearAt < HANDOVER_MS ? { x, y, width, height } : null;
    const hasKeyboard = document.activeElement === field;
    const place = JSON.stringify([box, hasKeyboard, devicePixelRatio]);
    if (place !== reported) listener.onPlace(box, hasKeyboard);
    reported = place;
  };
  const options = { capture: true, signal };
  // The end of a drag goes unheard when its source has left the page. No pointer event comes during one.
  for (const type of ['dragstart', 'dragenter', 'dragend', 'drop', 'pointermove']) {
    const track = (): void => {
      isDragging = type === 'dragstart' || type === 'dragenter';
    };
    addEventListener(type, track, options);
  }
  // Of two windows that show one tab, the one in use has its view.
  const reportAgain = (): void => {
    reported = '';
  };
  addEventListener('focus', reportAgain, options);
  const timer = setInterval(look, LOOK_MS);
  const observer = new ResizeObserver(look);
  observer.observe(frame);
  signal.addEventListener('abort', () => {
    clearInterval(timer);
    observer.disconnect();
    listener.onClear(false);
    listener.onPlace(null, false);
  });
}
