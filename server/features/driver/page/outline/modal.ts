import { closest, elementAtPoint, isHitAt, isShown, isWithin, parentOf } from '../tree.ts';
import type { Item } from './items.ts';

/** Anything smaller is there for screen readers alone. */
const MIN_SEEN_SIDE = 4;

function middleOf(element: Element): [x: number, y: number] {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return [
    (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  ];
}

function isUncovered(element: Element): boolean {
  return isHitAt(element, ...middleOf(element));
}

function isFixed(element: Element): boolean {
  return getComputedStyle(element).position === 'fixed';
}

export function fillsViewport({ width, height }: DOMRect): boolean {
  return width >= innerWidth - 20 && height >= innerHeight - 20;
}

function isBackdrop(element: Element): boolean {
  return fillsViewport(element.getBoundingClientRect()) && isFixed(element);
}

/** The dialog on top, if it keeps the user from the rest of the page. */
export function topModal(dialogs: Element[]): Element | undefined {
  return dialogs.findLast(
    (dialog) =>
      (dialog.matches(':modal,[aria-modal=true]') || closest(elementAtPoint(2, 2), isBackdrop)) && isUncovered(dialog),
  );
}

/** A clear sheet only catches the click that closes a menu. The page can still be read through it. */
function isPainted(sheet: Element): boolean {
  const { backgroundColor, backdropFilter, opacity } = getComputedStyle(sheet);
  return opacity !== '0' && (backgroundColor !== 'rgba(0, 0, 0, 0)' || backdropFilter !== 'none');
}

function coversAny(sheet: Element, items: Item[]): boolean {
  return items.some(({ element, isOnScreen, children }) => {
    if (!isOnScreen || isWithin(element, sheet)) return false;
    if (children.length > 0 || isWithin(sheet, element)) return coversAny(sheet, children);
    const { width, height } = element.getBoundingClientRect();
    if (Math.min(width, height) < MIN_SEEN_SIDE) return false;
    const stack = (sheet.getRootNode() as Document).elementsFromPoint(...middleOf(element));
    return stack.includes(sheet) && stack.indexOf(sheet) < stack.indexOf(element);
  });
}

/** The backdrop that lies over an element's middle, if one does. */
export function sheetOver(element: Element): Element | undefined {
  const stack = (element.getRootNode() as Document).elementsFromPoint(...middleOf(element));
  const own = stack.findIndex((each) => isWithin(element, each) || isWithin(each, element));
  return stack
    .slice(0, Math.max(own, 0))
    .find((each) => isBackdrop(each) && (isPainted(each) || each.querySelector('[aria-modal=true]')));
}

/** A modal with no role. Unlike an app's shell or its wallpaper, it lies over something that the page shows. */
export function topOverlay(sheets: Element[], items: Item[]): Element | undefined {
  return sheets.findLast(
    (sheet) =>
      isPainted(sheet) && getComputedStyle(sheet).pointerEvents !== 'none' && isShown(sheet) && coversAny(sheet, items),
  );
}

/** Keeps the modal, and what is drawn above it: menus, toasts and a backdrop's panel live elsewhere in the document. */
export function withoutCovered(items: Item[], modal: Element): Item[] {
  const layers = new Map<Element | null, boolean>([[null, false]]);
  const isInLayerAbove = (element: Element | null): boolean => {
    let isAbove = layers.get(element);
    if (isAbove === undefined && element) {
      const isLayer = isFixed(element) && !isWithin(modal, element);
      isAbove = isLayer ? isUncovered(element) : isInLayerAbove(parentOf(element));
      layers.set(element, isAbove);
    }
    return isAbove ?? false;
  };
  const keep = (item: Item): Item[] => {
    const { element, isOnScreen, children } = item;
    if (isWithin(element, modal)) return [item];
    const isAbove = !isWithin(modal, element) && (isOnScreen ? isUncovered(element) : isInLayerAbove(element));
    return isAbove ? [item] : children.flatMap(keep);
  };
  return items.flatMap(keep);
}
