import { before, targetOf } from '../dom.ts';

/** Menus open after a delay, and fade in. */
const LOOK_EVERY_MS = 100;
const LOOKS = 8;

/**
 * Notices which of the elements that match `selector` appear as the pointer comes over another. The result gives the
 * elements to hover, in order, for one to be on show.
 */
export function watchHovers(selector: string, isWanted: () => boolean): (element: Element) => Element[] {
  const shownBy = new WeakMap<Element, Element>();
  let shown = new Set<Element>();
  /** The latest first, since the last click or key. */
  let hovered: Element[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  const isShown = (element: Element): boolean =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const look = (times: number): void => {
    if (!isWanted()) return;
    const now = new Set([...document.querySelectorAll(selector)].filter(isShown));
    const fresh = [...now].filter((element) => !shown.has(element));
    const cause = hovered.find((each) => !fresh.some((element) => element.contains(each)));
    for (const element of fresh) {
      if (cause && !cause.matches('html, body')) shownBy.set(element, cause);
      else shownBy.delete(element);
    }
    shown = now;
    if (times > 1) timer = setTimeout(look, LOOK_EVERY_MS, times - 1);
  };
  const lookAfter = (latest: Element[]): void => {
    hovered = latest;
    clearTimeout(timer);
    timer = setTimeout(look, 0, LOOKS);
  };

  before('pointerover', (event) => {
    const element = targetOf(event);
    if (element && event.buttons === 0) lookAfter([element, ...hovered.slice(0, 1)]);
  });
  for (const type of ['pointerup', 'keyup', 'DOMContentLoaded'] as const)
    addEventListener(type, () => lookAfter([]), true);
  look(1);

  return (element) => {
    const chain: Element[] = [];
    const causeOf = (each: Element): Element | undefined => shownBy.get(each.closest(selector) ?? each);
    for (let cause = causeOf(element); cause && !chain.includes(cause); cause = causeOf(cause)) chain.unshift(cause);
    return chain.filter(isShown);
  };
}
