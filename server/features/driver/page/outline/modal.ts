import { closest, elementAtPoint, isHitAt, isWithin } from '../tree.ts';
import type { Item } from './items.ts';

function isUncovered(element: Element): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
  return isHitAt(element, x, (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2);
}

function hasBackdrop(): boolean {
  const fillsViewport = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width >= innerWidth - 20 && height >= innerHeight - 20 && getComputedStyle(element).position === 'fixed';
  };
  return closest(elementAtPoint(2, 2), fillsViewport) !== undefined;
}

/** The dialog on top, if it keeps the user from the rest of the page. */
export function topModal(dialogs: Element[]): Element | undefined {
  return dialogs.findLast(
    (dialog) => (dialog.matches(':modal,[aria-modal=true]') || hasBackdrop()) && isUncovered(dialog),
  );
}

/** Keeps the modal, and what is drawn above it: menus and toasts often live elsewhere in the document. */
export function withoutCovered(items: Item[], modal: Element): Item[] {
  return items.flatMap((item) => {
    if (isWithin(item.element, modal)) return [item];
    const isAbove = item.isOnScreen && !isWithin(modal, item.element) && isUncovered(item.element);
    return isAbove ? [item] : withoutCovered(item.children, modal);
  });
}
