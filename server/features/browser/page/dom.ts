export const TEXT_FIELDS =
  'textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image], [type=file], [type=range], [type=color], [type=hidden])';

/** The element that an event began at, inside open shadow roots too. */
export function targetOf(event: Event): Element | undefined {
  return event.composedPath().find((node) => node instanceof Element);
}

/** The nearest element on the event's path that matches. */
export function onPath<Found extends Element>(event: Event, selector: string): Found | undefined {
  return event.composedPath().find((node): node is Found => node instanceof Element && node.matches(selector));
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export function isEditable(element: Element | null | undefined): boolean {
  return element instanceof HTMLElement && (element.isContentEditable || element.matches(TEXT_FIELDS));
}

/** Hears the user's events before the page does. */
export function before<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  addEventListener(type, (event) => event.isTrusted && listener(event), true);
}

/** Hears the user's events after the page's last handler, even one that stops them, and before their default action. */
export function after<Type extends keyof DocumentEventMap & keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  before(type, (event) => {
    const over = new AbortController();
    const hear = (heard: Event): void => {
      if (heard !== event || (!event.cancelBubble && event.currentTarget !== window)) return;
      over.abort();
      listener(event);
    };
    for (const node of event.composedPath()) node.addEventListener(type, hear, { signal: over.signal });
    setTimeout(() => over.abort());
  });
}
