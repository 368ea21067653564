import { SIGNAL, signal } from './shim/signals.ts';
import { parentOf } from './tree.ts';

/** What has changed in the document since the last outline. */
export const changes = {
  /** Elements with a change somewhere inside. */
  inside: new WeakSet<Node>(),
  /** Elements whose attributes changed, which can restyle all that they hold. */
  restyled: new WeakSet<Node>(),
};

const restyledAt = new WeakMap<Node, number>();
const withHandlers = new WeakSet<EventTarget>();
const watchedRoots = new WeakSet<Node>();
const roots = new Set<WeakRef<Document | ShadowRoot>>();
const waiters = new Set<() => void>();
let scrolledAt = Number.NEGATIVE_INFINITY;

function markInside(node: Node): void {
  for (let each: Node | null = node; each && !changes.inside.has(each); each = parentOf(each)) changes.inside.add(each);
}

function record(records: MutationRecord[]): void {
  const now = performance.now();
  for (const { type, target } of records) {
    markInside(target);
    if (type === 'attributes') {
      changes.restyled.add(target);
      restyledAt.set(target, now);
    } else if (document.head?.contains(target) || target.nodeName === 'STYLE') {
      changes.restyled.add(document.documentElement);
    }
  }
  if (records.length > 0) for (const wake of waiters) wake();
}

const observer = new MutationObserver(record);

export function watchRoot(root: Document | ShadowRoot): void {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  roots.add(new WeakRef(root));
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Of the document, and of every shadow root that has been read. */
export function allAnimations(): Animation[] {
  for (const root of roots) if (!root.deref()) roots.delete(root);
  return [...roots].flatMap((root) => root.deref()?.getAnimations() ?? []);
}

/** Brings the record up to date. Returns whether the page listens for keys. */
export function catchUp(): boolean {
  record(observer.takeRecords());
  return signal(SIGNAL.listeners);
}

export function forgetChanges(): void {
  changes.inside = new WeakSet();
  changes.restyled = new WeakSet();
}

export function hasHandler(element: Element): boolean {
  return withHandlers.has(element);
}

export function wasRestyledWithin(element: Element, ms: number): boolean {
  return performance.now() - (restyledAt.get(element) ?? Number.NEGATIVE_INFINITY) < ms;
}

export function wasScrolledWithin(ms: number): boolean {
  return performance.now() - scrolledAt < ms;
}

export function nextChange(boundMs: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      waiters.delete(wake);
      resolve();
    };
    const timer = setTimeout(wake, boundMs);
    waiters.add(wake);
  });
}

watchRoot(document);
addEventListener('scroll', () => (scrolledAt = performance.now()), { capture: true, passive: true });
addEventListener(
  SIGNAL.clickable,
  (event) => {
    const element = event.composedPath()[0] as Element;
    withHandlers.add(element);
    markInside(element);
  },
  true,
);
