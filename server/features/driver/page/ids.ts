const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => elements.delete(id));
let lastId = 0;

/** A number that names this element, and no other, for as long as the document lives. */
export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

export function elementOf(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected && element.ownerDocument === document ? element : undefined;
}
