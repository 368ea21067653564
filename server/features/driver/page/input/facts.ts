import type { Facts, Focus, FormFacts, Trigger } from '../api.ts';
import { catchUp, hasHandler } from '../changes.ts';
import { idOf } from '../ids.ts';
import { computedName, labelOf } from '../outline/names.ts';
import { NAMED_BY_CONTENT, roleOf } from '../outline/roles.ts';
import { isChecked, valueIn } from '../outline/states.ts';
import { isCardField, isField, isSecretField } from '../secrets.ts';
import { squeeze } from '../text.ts';
import { activeElement, closest, parentOf, shownText } from '../tree.ts';

const PICKERS = /^(date|time|datetime-local|month|week|color|range)$/;
const PRICE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|円|元|원|zł|kr\b|Kč|руб|USD|EUR|GBP|CHF)/u;
const BUTTONS = 'button,[role=button],input[type=submit],input[type=image]';
/** How far up from a message box its Send button is looked for. */
const COMPOSER_LEVELS = 4;
/** How far up from a button with no form the fields of a card are looked for. */
const CHECKOUT_LEVELS = 3;
/** More fields than this are a table or a settings page, and no checkout. */
const MAX_CHECKOUT_FIELDS = 40;
/** A long text is a card or a paragraph, whose words say nothing of what a click does. */
const MAX_LABEL = 80;
const PAYMENT_FRAME = /payment|card|checkout|stripe|braintree|adyen|paypal/i;

function kindOf(element: Element): Facts['kind'] {
  if (element instanceof HTMLSelectElement) return 'select';
  if (element instanceof HTMLTextAreaElement) return 'text';
  const role = roleOf(element) ?? '';
  if (role === 'iframe') return 'frame';
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return 'file';
    if (PICKERS.test(element.type)) return 'picker';
    if (!/^(checkbox|radio|button|submit|reset|image)$/.test(element.type)) return 'line';
  }
  if (/checkbox|radio$|switch/.test(role) || element.hasAttribute('aria-pressed')) return 'toggle';
  return (element as HTMLElement).isContentEditable || role === 'textbox' ? 'editor' : 'other';
}

/** Payment services draw their fields in frames. */
function hasPaymentFrame(area: Element): boolean {
  return [...area.getElementsByTagName('iframe')].some(({ title, name }) => PAYMENT_FRAME.test(`${title} ${name}`));
}

/** A script can pay from any button, with or without a form. */
function standsWithCard(button: Element): boolean {
  let levels = 0;
  const isArea = (each: Element): boolean => levels++ === CHECKOUT_LEVELS || parentOf(each) === document.body;
  const area = closest(button, (each) => each.localName === 'form') ?? closest(button, isArea) ?? button;
  const fields = area.getElementsByTagName('input');
  return !fields[MAX_CHECKOUT_FIELDS] && ([...fields].some(isCardField) || hasPaymentFrame(area));
}

/** Where a link leads, unless it only dresses up a script's button. */
function destinationOf(control: Element): string | undefined {
  const href = control instanceof HTMLAnchorElement && roleOf(control) === 'link' && control.getAttribute('href');
  if (!href || href.startsWith('javascript:')) return undefined;
  const name = /^#(?!!?\/)(.*)/.exec(href)?.[1];
  return name === undefined || document.getElementById(name) || document.getElementsByName(name)[0] ? href : undefined;
}

function formFacts(form: HTMLFormElement, submitter: Element | undefined): FormFacts {
  const fields = [...form.querySelectorAll('input,select,textarea')].filter(isField);
  const override = fields.find(({ name }) => name === '_method')?.value;
  return {
    method: override ?? submitter?.getAttribute('formmethod') ?? form.getAttribute('method') ?? 'get',
    action: submitter?.getAttribute('formaction') ?? form.getAttribute('action') ?? '',
    isSearch: !!form.closest('search,[role=search]') || !!form.querySelector('[type=search],[name=q]'),
    hasCard: fields.some(isCardField) || hasPaymentFrame(form),
    hasMessage: !!form.querySelector('textarea,[contenteditable],[type=file]'),
    showsPrice: PRICE.test(shownText(form)),
  };
}

function hintsOf(control: Element): string {
  const parts = [control, ...control.querySelectorAll('svg,use,i,img')].slice(0, 5);
  const names = ['id', 'name', 'class', 'title', 'data-testid', 'data-icon', 'data-action'];
  return squeeze(parts.flatMap((part) => names.map((name) => part.getAttribute(name) ?? '')).join(' ')).slice(0, 600);
}

function triggerOf(control: Element): Trigger {
  const { form, type } = control as HTMLInputElement;
  const dialog = closest(control, (each) => each.matches('dialog,[role=dialog],[role=alertdialog]'));
  const shown = shownText(control);
  const name = computedName(control);
  const submits = form && (type === 'submit' || type === 'image');
  const isPriced = name.length <= MAX_LABEL && PRICE.test(name);
  return {
    words: name.includes(shown) || shown.length > MAX_LABEL ? name : squeeze(`${name} ${shown}`),
    hints: hintsOf(control),
    href: destinationOf(control),
    method:
      control.getAttribute('data-turbo-method') ??
      control.getAttribute('data-method') ??
      ['delete', 'post', 'put', 'patch'].find((method) => control.hasAttribute(`hx-${method}`)),
    question: dialog && shownText(dialog).slice(0, 400),
    takesMoney: roleOf(control) === 'button' && (isPriced || (!submits && standsWithCard(control))),
    form: submits ? formFacts(form, control) : undefined,
  };
}

/** The icon in a scripted button has no words of its own. */
function wordedAround(element: Element): Element {
  if (element.textContent?.trim()) return element;
  const around = closest(element, (each) => hasHandler(each) || each.hasAttribute('onclick'));
  const length = around?.textContent?.trim().length ?? 0;
  return around && length > 0 && length <= MAX_LABEL ? around : element;
}

/** A click lands on the control around the element, or on the control of the label around it. */
function onClick(element: Element): Trigger | undefined {
  const around = closest(element, (each) => each.localName === 'label' || NAMED_BY_CONTENT.has(roleOf(each) ?? ''));
  const control = around instanceof HTMLLabelElement ? (around.control ?? around) : (around ?? wordedAround(element));
  const isInert = /^(tab|treeitem)$/.test(roleOf(control) ?? '') || control.matches('html,body,summary');
  // A checkbox waits for its form to be sent. A switch acts at once.
  const acts = kindOf(control) === 'other' || control.matches('[role=switch],[aria-pressed]');
  return acts && !isInert ? triggerOf(control) : undefined;
}

function onEnter(element: Element, kind: Facts['kind']): Trigger | undefined {
  if (kind === 'other' || (kind === 'toggle' && element.localName !== 'input')) return onClick(element);
  const { form } = element as HTMLInputElement;
  if (form && kind !== 'text') {
    const submitter = [...form.elements].find((each) => each.matches('button:default,[type=submit],[type=image]'));
    return submitter ? triggerOf(submitter) : { words: '', hints: '', form: formFacts(form, undefined) };
  }
  // In a chat, Enter does what the button beside the box does.
  let around = parentOf(element);
  for (let level = 0; around && level < COMPOSER_LEVELS; level++, around = parentOf(around)) {
    const buttons = [...around.querySelectorAll(BUTTONS)];
    const next = buttons.filter((each) => element.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING);
    const last = next.length <= 4 ? next.at(-1) : undefined;
    if (last) return triggerOf(last);
  }
  return kind === 'line' || kind === 'text' || kind === 'editor' ? { words: labelOf(element), hints: '' } : undefined;
}

export function factsOf(element: Element): Facts {
  const kind = kindOf(element);
  const hasKeyAttribute = (each: Element): boolean => each.matches('[onkeydown],[onkeypress],[onkeyup]');
  return {
    id: idOf(element),
    label: element.matches('html,body') ? 'the page' : labelOf(element),
    kind,
    isSecret: isSecretField(element),
    isChecked: isChecked(element),
    isEmpty: kind !== 'editor' && valueIn(element) === '',
    isReadOnly: element.hasAttribute('readonly'),
    isMultiple: element.hasAttribute('multiple'),
    isNumeric: element.matches('input[type=number]'),
    isFocusable:
      (element as HTMLElement).tabIndex >= 0 || kind !== 'other' || element.matches('html,body,dialog,[tabindex]'),
    isList: /^(combobox|listbox)$/.test(roleOf(element) ?? '') || (element.ariaHasPopup ?? 'false') !== 'false',
    isExpanded: element.ariaExpanded === 'true',
    hearsKeys: catchUp() || closest(element, hasKeyAttribute) !== undefined,
    commandKey: navigator.platform.startsWith('Mac') ? 'Meta' : 'Control',
    onClick: onClick(element),
  };
}

export function focused(): Focus {
  const element = activeElement();
  const facts = factsOf(element);
  return { ...facts, onEnter: onEnter(element, facts.kind) };
}
