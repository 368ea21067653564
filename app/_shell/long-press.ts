/** Longer than Android's own long press, which then comes first and cancels this one. */
const HOLD_MS = 600;
const SLACK_PX = 8;

/** Safari on an iPad sends no `contextmenu` event. This sends one when a finger rests. */
export function openMenusOnLongPress(): void {
  const onPointerDown = ({ pointerType, target, clientX, clientY }: PointerEvent): void => {
    if (pointerType !== 'touch') return;
    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    const timer = setTimeout(() => {
      const event = new MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX, clientY });
      // Lifting the finger must not also click what lies under it.
      if (target?.dispatchEvent(event) === false) {
        target.addEventListener('touchend', (end) => end.cancelable && end.preventDefault(), { once: true });
      }
    }, HOLD_MS);
    const cancel = (): void => {
      clearTimeout(timer);
      controller.abort();
    };
    for (const type of ['pointerup', 'pointercancel', 'contextmenu']) addEventListener(type, cancel, options);
    addEventListener(
      'pointermove',
      (to) => Math.hypot(to.clientX - clientX, to.clientY - clientY) > SLACK_PX && cancel(),
      options,
    );
  };
  addEventListener('pointerdown', onPointerDown, { capture: true });
}
