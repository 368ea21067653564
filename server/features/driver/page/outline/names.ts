import { computeAccessibleName } from 'dom-accessibility-api';
import { isField } from '../secrets.ts';
import { shorten, squeeze } from '../text.ts';
import { shownText } from '../tree.ts';
import { NAMED_BY_CONTENT, roleOf } from './roles.ts';

const MAX_NAME = 200;
const NAMED_BY_A_CHILD = new Set(['fieldset', 'table', 'svg', 'optgroup']);
const LABELLABLE = new Set(['input', 'select', 'textarea', 'button', 'meter', 'output', 'progress']);
const labelsByRoot = new Map<ParentNode, ReturnType<typeof labelsIn>>();
/** Icon fonts draw characters that mean nothing as text. */
const PRIVATE_USE = /\p{Co}/gu;

export function tidyName(name: string): string {
  return shorten(squeeze(name.replace(PRIVATE_USE, '')), MAX_NAME);
}

/** The full accessible-name algorithm, which is too slow to run on every link of a long page. */
export function computedName(element: Element): string {
  return tidyName(computeAccessibleName(element, { computedStyleSupportsPseudoElements: true }));
}

function labelsIn(root: ParentNode): Map<Element | null, HTMLLabelElement[]> {
  const labels = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label'))
    labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
  return labels;
}

/** An element's own `labels` searches the whole document, which adds up on a long form. This lasts for one task. */
function labelsOf(control: Element): HTMLLabelElement[] {
  if (labelsByRoot.size === 0) queueMicrotask(() => labelsByRoot.clear());
  const root = control.getRootNode() as ParentNode;
  const labels = labelsByRoot.get(root) ?? labelsIn(root);
  labelsByRoot.set(root, labels);
  return labels.get(control) ?? [];
}

/** The text of a label that holds nothing else but its control. */
function plainTextOf(label: Element, control: Element): string {
  const parts = [...label.childNodes].filter((child) => child !== control);
  return parts.every((child) => child instanceof Text) ? tidyName(parts.map(({ data }) => data).join('')) : '';
}

/** The name that the markup gives an element, apart from its content. */
export function givenName(element: Element, tag = element.localName): string {
  if (element.hasAttribute('aria-labelledby')) return computedName(element);
  const label = element.getAttribute('aria-label')?.trim();
  if (label) return tidyName(label);
  if (tag === 'img') return tidyName(element.getAttribute('alt') ?? element.getAttribute('title') ?? '');
  const labels = LABELLABLE.has(tag) ? labelsOf(element) : [];
  const plain = labels.length === 1 && labels[0] ? plainTextOf(labels[0], element) : '';
  if (plain) return plain;
  if (isField(element)) return computedName(element) || tidyName(element.getAttribute('placeholder') ?? '');
  return labels.length > 0 || NAMED_BY_A_CHILD.has(tag) ? computedName(element) : '';
}

export function quote(text: string): string {
  return `"${text.replaceAll('"', '\\"')}"`;
}

/** An element as a message names it. */
export function labelOf(element: Element): string {
  const role = roleOf(element);
  const ownName = NAMED_BY_CONTENT.has(role ?? '') ? computedName(element) : givenName(element);
  const name = ownName || (isField(element) ? '' : shorten(shownText(element), 80));
  const selector = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : '';
  const kind = role ?? shorten(element.localName + selector, 60);
  return name ? `${kind} ${quote(name)}` : kind;
}
