import { computeAccessibleName } from 'dom-accessibility-api';
import { isField } from '../secrets.ts';
import { shorten, shownText, squeeze } from '../tree.ts';
import { NAMED_BY_CONTENT, roleOf } from './roles.ts';

const MAX_NAME = 200;
const NAMED_BY_A_CHILD = new Set(['fieldset', 'table', 'svg', 'optgroup']);
/** Icon fonts draw characters that mean nothing as text. */
const PRIVATE_USE = /\p{Co}/gu;

export function tidyName(name: string): string {
  return shorten(squeeze(name.replace(PRIVATE_USE, '')), MAX_NAME);
}

/** The full accessible-name algorithm, which is too slow to run on every link of a long page. */
export function computedName(element: Element): string {
  return tidyName(computeAccessibleName(element, { computedStyleSupportsPseudoElements: true }));
}

/** The name that the markup gives an element, apart from its content. */
export function givenName(element: Element, tag = element.localName): string {
  if (element.hasAttribute('aria-labelledby')) return computedName(element);
  const label = element.getAttribute('aria-label')?.trim();
  if (label) return tidyName(label);
  if (tag === 'img') return tidyName(element.getAttribute('alt') ?? element.getAttribute('title') ?? '');
  if (isField(element)) return computedName(element) || tidyName(element.getAttribute('placeholder') ?? '');
  // Looking for an element's labels searches the document, so only one that can be pointed at is worth it.
  const canHaveLabel = element.id !== '' || element.parentElement?.localName === 'label';
  const isLabelled = canHaveLabel && (element as HTMLButtonElement).labels?.length;
  return isLabelled || NAMED_BY_A_CHILD.has(tag) ? computedName(element) : '';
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
