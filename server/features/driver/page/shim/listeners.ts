import { SIGNAL, signal } from './signals.ts';
import { listen, wrap } from './wrap.ts';

const CLICKS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
const KEYS = ['keydown', 'keypress', 'keyup'];
/** Past this many unreported elements, those that have been collected are forgotten. */
const SWEEP_AT = 20_000;

/** Notes which elements have handlers, which the driver's world cannot see for itself. */
export function followListeners(): void {
  const seen = new WeakSet<Element>();
  let unreported: WeakRef<Element>[] = [];
  let sweepAt = SWEEP_AT;
  let hearsKeys = false;

  const note = (target: unknown, type: string): void => {
    if (KEYS.includes(type)) hearsKeys = true;
    if (!CLICKS.includes(type) || !(target instanceof Element) || seen.has(target)) return;
    seen.add(target);
    if (unreported.push(new WeakRef(target)) < sweepAt) return;
    unreported = unreported.filter((each) => each.deref());
    sweepAt = unreported.length + SWEEP_AT;
  };

  wrap(EventTarget.prototype, 'addEventListener', (proceed, [type], self) => {
    note(self, type as string);
    return proceed();
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
    for (const type of [...CLICKS, ...KEYS]) {
      const property = Object.getOwnPropertyDescriptor(owner, `on${type}`);
      if (!property) continue;
      wrap(property, 'set', (proceed, [handler], self) => {
        if (handler) note(self, type);
        return proceed();
      });
      Object.defineProperty(owner, `on${type}`, property);
    }
  }
  listen(window, SIGNAL.listeners, (event) => {
    if (hearsKeys) event.preventDefault();
    unreported = unreported.filter((each) => {
      const element = each.deref();
      if (element?.isConnected) signal(SIGNAL.clickable, undefined, element);
      return element?.isConnected === false;
    });
  });
}
