import type { Facts, FormFacts, Trigger } from '../api.ts';
import { catchUp } from '../changes.ts';
import { idOf } from '../ids.ts';
import { computedName, labelOf } from '../outline/names.ts';
import { NAMED_BY_CONTENT, roleOf } from '../outline/roles.ts';
import { isChecked, valueIn } from '../outline/states.ts';
import { isCardField, isField, isSecretField } from '../secrets.ts';
import { squeeze } from '../text.ts';
import { closest, parentOf, shownText } from '../tree.ts';

const PICKERS = /^(date|time|datetime-local|month|week|color|range)$/;
const PRICE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|円|元|원|zł|kr\b|Kč|руб|USD|EUR|GBP|CHF)/u;
const BUTTONS = 'button,[role=button],input[type=submit],input[type=image]';
/** How far up from a message box its Send button is looked for. */
const COMPOSER_LEVELS = 4;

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

function formFacts(form: HTMLFormElement, submitter: Element | undefined): FormFacts {
  const fields = [...form.querySelectorAll('input,select,textarea')].filter(isField);
  const override = fields.find(({ name }) => name === '_method')?.value;
  return {
    method: override ?? submitter?.getAttribute('formmethod') ?? form.getAttribute('method') ?? 'get',
    action: submitter?.getAttribute('formaction') ?? form.getAttribute('action') ?? '',
    isSearch: !!form.closest('search,[role=search]') || !!form.querySelector('[type=search],[name=q]'),
    hasCard: fields.some(isCardField),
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
  const href = control instanceof HTMLAnchorElement ? control.getAttribute('href') : null;
  const dialog = closest(control, (each) => each.matches('dialog,[role=dialog],[role=alertdialog]'));
  const shown = shownText(control);
  const name = computedName(control);
  return {
    // A long text is a card or a paragraph, whose words say nothing of what a click does.
    words: name.includes(shown) || shown.length > 80 ? name : squeeze(`${name} ${shown}`),
    hints: hintsOf(control),
    href: href && !/^(#?$|javascript:)/.test(href) ? href : undefined,
    method:
      control.getAttribute('data-turbo-method') ??
      control.getAttribute('data-method') ??
      ['delete', 'post', 'put', 'patch'].find((method) => control.hasAttribute(`hx-${method}`)),
    question: dialog && shownText(dialog).slice(0, 400),
    form: form && (type === 'submit' || type === 'image') ? formFacts(form, control) : undefined,
  };
}

/** A click lands on the control around the element, or on the control of the label around it. */
function onClick(element: Element): Trigger | undefined {
  const around = closest(element, (each) => each.localName === 'label' || NAMED_BY_CONTENT.has(roleOf(each) ?? ''));
  const control = around instanceof HTMLLabelElement ? (around.control ?? around) : (around ?? element);
  const isInert = /^(tab|treeitem)$/.test(roleOf(control) ?? '') || control.matches('html,body,summary');
  return kindOf(control) === 'other' && !isInert ? triggerOf(control) : undefined;
}

function onEnter(element: Element, kind: Facts['kind']): Trigger | undefined {
  if (kind === 'other') return onClick(element);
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
    isList: /^(combobox|listbox)$/.test(roleOf(element) ?? '') || element.hasAttribute('aria-haspopup'),
    isExpanded: element.ariaExpanded === 'true',
    hearsKeys: catchUp() || closest(element, hasKeyAttribute) !== undefined,
    commandKey: navigator.platform.startsWith('Mac') ? 'Meta' : 'Control',
    onClick: onClick(element),
    onEnter: onEnter(element, kind),
  };
}
