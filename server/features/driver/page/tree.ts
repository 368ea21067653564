/** The tree as it is drawn: through open shadow roots and slots. */
import { squeeze } from './text.ts';

/** Closed shadow roots that the server has found, by host. They are searched for secrets, but never read out. */
const closedRoots = new WeakMap<Element, ShadowRoot>();

export function noteRootsAround(node: Node): void {
  for (let root = node.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode())
    closedRoots.set(root.host, root);
}

function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

export function forEachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) assigned.forEach(visit);
  else for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) visit(child);
}

/** The node itself or its nearest ancestor that passes the test. */
export function closest(start: Element | null, test: (element: Element) => boolean): Element | undefined {
  for (let element = start; element; element = parentOf(element)) if (test(element)) return element;
  return undefined;
}

export function isWithin(inner: Element | null, outer: Element): boolean {
  return closest(inner, (element) => element === outer) !== undefined;
}

export function queryAll(selector: string, root: ParentNode = document): Element[] {
  const found = [...root.querySelectorAll(selector)];
  for (const element of root.querySelectorAll('*')) {
    const shadow = shadowOf(element);
    if (shadow) for (const each of queryAll(selector, shadow)) found.push(each);
  }
  return found;
}

export function elementAtPoint(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

/** Whether a pointer at this point reaches the element. Over slotted text, a hit test names only the host. */
export function isHitAt(element: Element, x: number, y: number): boolean {
  const hit = elementAtPoint(x, y);
  if (isWithin(hit, element)) return true;
  return hit?.shadowRoot != null && isWithin(element, hit) && element.querySelector('slot') !== null;
}

export function activeElement(): Element {
  const deepest = (element: Element): Element => {
    const inner = shadowOf(element)?.activeElement;
    return inner ? deepest(inner) : element;
  };
  return deepest(document.activeElement ?? document.documentElement);
}

export function isShown(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true });
}

export function shownText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text must be left out, which takes the layout.
  return squeeze((element as HTMLElement).innerText ?? '');
}
