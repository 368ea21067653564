/** The events by which the driver's world and the shim in the page's own world talk. They carry no authority. */
export const SIGNAL = {
  /** To the shim: follow what is started from now on. */
  watch: 'berth:watch',
  /** To the shim, with the bound in ms. It cancels the event to show that it will answer with `settled`. */
  settle: 'berth:settle',
  /** From the shim, with what is still pending, a line each. */
  settled: 'berth:settled',
  /** To the shim: fire `clickable` at each element that has gained a handler. Cancelled if the page listens for keys. */
  listeners: 'berth:listeners',
  clickable: 'berth:clickable',
} as const;

const Signal = CustomEvent;
const dispatch = EventTarget.prototype.dispatchEvent;

/** Returns whether a listener cancelled it. */
export function signal(name: string, detail?: string | number, target: EventTarget = window): boolean {
  return !dispatch.call(target, new Signal(name, { detail, cancelable: true, composed: true }));
}
