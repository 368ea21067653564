const NAMING_ATTRIBUTES = ['data-testid', 'data-test', 'data-cy', 'name', 'aria-label', 'placeholder', 'href'];
/** Ids that a framework makes up anew on each load. */
const GENERATED_ID = /[:«]|^_r_|\d{3,}|^(radix|headlessui|mui|react-aria|v)-/;

function attribute(name: string, value: string): string {
  return `[${name}="${value.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\a ')}"]`;
}

function ownSelectors(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const named = NAMING_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name);
    return value && value.length < 100 ? [(name.startsWith('data-') ? '' : tag) + attribute(name, value)] : [];
  });
  const id = element.id && !GENERATED_ID.test(element.id) ? [`#${CSS.escape(element.id)}`] : [];
  return [...named.filter((each) => each.startsWith('[')), ...id, ...named, tag];
}

function withinRoot(element: Element, root: Document | ShadowRoot): string {
  const own = ownSelectors(element).find((selector) => root.querySelectorAll(selector).length === 1);
  if (own) return own;
  const twins = [...(element.parentNode?.children ?? [])].filter(({ localName }) => localName === element.localName);
  const step = CSS.escape(element.localName) + (twins.length > 1 ? `:nth-of-type(${twins.indexOf(element) + 1})` : '');
  return element.parentElement ? `${withinRoot(element.parentElement, root)} > ${step}` : step;
}

/** A CSS selector for this element alone. ` >>> ` steps into a shadow root. */
export function selectorOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const inner = withinRoot(element, root);
  return root instanceof ShadowRoot ? `${selectorOf(root.host)} >>> ${inner}` : inner;
}
