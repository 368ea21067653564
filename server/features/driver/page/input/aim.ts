import type { Aim, AimOptions, Box, Point, Refusal } from '../api.ts';
import { wasRestyledWithin, wasScrolledWithin } from '../changes.ts';
import { sheetOver } from '../outline/modal.ts';
import { labelOf } from '../outline/names.ts';
import { roleOf } from '../outline/roles.ts';
import { isDisabled } from '../outline/states.ts';
import { closest, elementAtPoint, isHitAt, isShown, isWithin, parentOf } from '../tree.ts';
import { animates, MOVES, msLeftOf } from './animations.ts';
import { factsOf } from './facts.ts';
import { guardPointer } from './guard.ts';
import { nextFrame, watch } from './settle.ts';

/** How long an element gets to become visible, enabled and uncovered. */
const PATIENCE_MS = 2500;
/** An element that a script still moves after this long never stops, and is clicked where it is. */
const MAX_MOVING_MS = 1000;
const RECENT_MS = 60;
/** A taller parent is more than the drawn form of the hidden input in it. */
const MAX_WRAPPER_HEIGHT = 80;
/** Where in a box to try, as fractions: the middle first. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.1, 0.1],
  [0.9, 0.9],
] as const;

export const STALE: Refusal = { refused: 'stale', reason: 'is no longer in the page' };

export function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** Tries until `attempt` gives something other than the reason why not. */
export async function patiently<Value extends object>(
  element: Element,
  attempt: (elapsedMs: number) => Value | string | Promise<Value | string>,
): Promise<Value | Refusal> {
  const startedAt = performance.now();
  for (let tries = 0; element.isConnected; tries++) {
    const outcome = await attempt(performance.now() - startedAt);
    if (typeof outcome !== 'string') return outcome;
    if (tries > 5 && performance.now() - startedAt > PATIENCE_MS) return { refused: 'blocked', reason: outcome };
    await nextFrame();
  }
  return STALE;
}

/** An animation that moves things and will end. One that never ends is not waited out. */
function isUnderWay(animation: Animation): boolean {
  return msLeftOf(animation) < PATIENCE_MS && animates(animation, MOVES);
}

/** Only an element that gives some sign of moving costs a frame to check. */
async function isMoving(element: Element, elapsedMs: number): Promise<boolean> {
  if (elapsedMs < PATIENCE_MS && closest(element, (each) => each.getAnimations().some(isUnderWay))) return true;
  const isScripted = wasScrolledWithin(RECENT_MS) || closest(element, (each) => wasRestyledWithin(each, RECENT_MS));
  if (!isScripted || elapsedMs > MAX_MOVING_MS) return false;
  await nextFrame();
  const before = JSON.stringify(boxOf(element));
  await nextFrame();
  return JSON.stringify(boxOf(element)) !== before;
}

function isOtherControl(each: Element): boolean {
  return /^(button|link|checkbox|radio|switch|textbox|combobox|iframe)$/.test(roleOf(each) ?? '');
}

/** A point at which the pointer reaches the element itself, and if possible no control nested in it. */
function openPoint(element: Element): Point | undefined {
  let fallback: Point | undefined;
  const boxes = [...element.getClientRects()];
  for (const box of boxes.length > 0 ? boxes : [...element.children].map((child) => child.getBoundingClientRect())) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const [across, down] of SPOTS) {
      const point = { x: left + width * across, y: top + height * down };
      if (!isHitAt(element, point.x, point.y)) continue;
      const inner = closest(elementAtPoint(point.x, point.y), (each) => each === element || isOtherControl(each));
      if (inner === element || !isWithin(inner ?? null, element)) return point;
      fallback ??= point;
    }
  }
  return fallback;
}

/** The element, then what a user clicks in its place: a styled checkbox is usually hidden behind its label. */
function surfacesOf(element: Element): Element[] {
  const surfaces = [element, ...((element as HTMLInputElement).labels ?? [])];
  const parent = parentOf(element);
  const wrapper = element.matches('input[role=combobox]') ? parent?.parentElement : parent;
  const isStyledOver =
    element.matches('input:is([role=combobox],[type=checkbox],[type=radio])') &&
    [element, parent].some((each) => each && getComputedStyle(each).opacity === '0');
  const isTiny = element.localName === 'input' && element.clientWidth * element.clientHeight <= 4;
  // The chosen values of a list may each have a button that removes them.
  const isOnlyControl =
    wrapper?.querySelectorAll(element.role === 'combobox' ? 'input' : 'input,button,a').length === 1;
  if ((isStyledOver || isTiny) && isOnlyControl && wrapper.clientHeight < MAX_WRAPPER_HEIGHT) {
    // A label sets a checkbox, but it only focuses a list, which a click on what is drawn would open.
    surfaces.splice(element.role === 'combobox' ? 1 : surfaces.length, 0, wrapper);
  }
  return surfaces.filter((each) => isShown(each) || getComputedStyle(each).display === 'contents');
}

function coverAt({ x, y }: Point, element: Element): string {
  const hit = elementAtPoint(x, y);
  if (!hit) return 'is outside the viewport, and scrolling does not bring it in';
  const modal = document.querySelector(':modal');
  if (isWithin(element, hit) && !modal) return 'takes no pointer events';
  const isLayer = (each: Element): boolean => /fixed|sticky|absolute/.test(getComputedStyle(each).position);
  const layer = closest(hit, (each) => isLayer(each) && !isWithin(element, each));
  return `is covered by ${labelOf(layer ?? modal ?? hit)}`;
}

export function scrollTo(element: Element): void {
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
}

/** Why a modal keeps the keyboard from an element. Lesser covers do not: fields often lie under their own labels. */
export function modalCover(element: Element): string | undefined {
  const modal = document.querySelector('dialog:modal');
  if (modal && !closest(element, (each) => each.matches('dialog:modal'))) return `is covered by ${labelOf(modal)}`;
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom > 0 && top < innerHeight && !sheetOver(element)) return undefined;
  scrollTo(element);
  const sheet = sheetOver(element);
  return sheet && `is covered by ${labelOf(sheet)}`;
}

function ready(element: Element, surface: Element, point: Point, box: Box, options: AimOptions): Aim {
  const facts = factsOf(element);
  // What the pointer really meets is judged, where a card holds nothing but a Delete button.
  const hit = elementAtPoint(point.x, point.y);
  const inner = closest(hit, (each) => each === surface || isOtherControl(each));
  if (inner && inner !== surface && isWithin(inner, surface)) facts.onClick = factsOf(inner).onClick ?? facts.onClick;
  watch();
  if (!options.unguarded) guardPointer(surface);
  return { facts, point, box };
}

export function aim(element: Element, options: AimOptions): Promise<Aim | Refusal> {
  return patiently(element, async (elapsedMs) => {
    const surfaces = surfacesOf(element);
    const [first] = surfaces;
    if (!first) return 'is hidden';
    if (!options.evenDisabled && isDisabled(element)) return 'is disabled';
    if (await isMoving(first, elapsedMs)) return 'keeps moving';
    for (const scrolls of [false, true]) {
      for (const surface of surfaces) {
        if (scrolls) scrollTo(surface);
        // Scroll handlers run with the next frame, and may move things again.
        if (scrolls && elapsedMs < RECENT_MS) await nextFrame();
        const point = openPoint(surface);
        if (point) return ready(element, surface, point, boxOf(surface), options);
      }
    }
    const { x, y, width, height } = boxOf(first);
    return width * height === 0 ? 'has no size' : coverAt({ x: x + width / 2, y: y + height / 2 }, first);
  });
}

/** Where a frame's viewport lies in this document, and how much it is scaled. */
export function viewportOf(frame: Element): Point & { scale: number } {
  const { x, y, width } = boxOf(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = width / (frame as HTMLElement).offsetWidth || 1;
  return {
    x: x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

export function outOfFrame(frame: Element, inner: Box): Box {
  const { x, y, scale } = viewportOf(frame);
  return { x: x + inner.x * scale, y: y + inner.y * scale, width: inner.width * scale, height: inner.height * scale };
}

export function aimThrough(frame: Element, inner: Point, innerBox: Box, options: AimOptions): Promise<Aim | Refusal> {
  return patiently(frame, async (elapsedMs) => {
    if (await isMoving(frame, elapsedMs)) return 'keeps moving';
    const pointNow = (): Point => {
      const { x, y } = outOfFrame(frame, { ...inner, width: 0, height: 0 });
      return { x, y };
    };
    const point = pointNow();
    if (isHitAt(frame, point.x, point.y)) return ready(frame, frame, point, outOfFrame(frame, innerBox), options);
    const reason = coverAt(point, frame);
    scrollTo(frame);
    if (frame.clientHeight > innerHeight) scrollBy({ top: pointNow().y - innerHeight / 2, behavior: 'instant' });
    await nextFrame();
    return reason;
  });
}
