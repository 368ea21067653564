import { isField } from '../secrets.ts';
import { shorten, squeeze } from '../text.ts';
import { closest } from '../tree.ts';
import { quote } from './names.ts';

const MAX_VALUE = 300;
const MAX_OPTIONS = 12;
const HAS_NO_VALUE = /^(checkbox|radio|button|submit|reset|image)$/;
const TELLING_TYPE = /^(password|file|date|time|datetime-local|month|week|color)$/;
const ARIA_FLAGS = ['selected', 'pressed', 'required', 'readonly', 'invalid', 'busy', 'current'];

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || !!closest(element, (each) => each.getAttribute('aria-disabled') === 'true');
}

function checkedOf(element: Element): string | null {
  // A switch that is drawn by script may cancel the click on its sizeless input, which then falls out of step.
  if (element.role === 'switch' && element.ariaChecked && element.clientWidth === 0) return element.ariaChecked;
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return element.indeterminate ? 'mixed' : String(element.checked);
  }
  return element.getAttribute('aria-checked');
}

export function isChecked(element: Element): boolean {
  return (checkedOf(element) ?? element.getAttribute('aria-pressed')) === 'true';
}

export function valueIn(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map(({ name }) => name).join(', ');
  if (isField(element)) return HAS_NO_VALUE.test(element.type) ? '' : element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '';
}

export function valueState(value: string): string {
  return `value=${JSON.stringify(shorten(value, MAX_VALUE))}`;
}

export function optionsOf({ options }: HTMLSelectElement, most = MAX_OPTIONS): string {
  const shown = [...options].slice(0, most).map(({ label }) => quote(shorten(squeeze(label), 60)));
  return shown.join(', ') + (options.length > most ? ` and ${options.length - most} more` : '');
}

function ariaStates(element: Element): string[] {
  const states = ARIA_FLAGS.filter((flag) => !/^(false|)$/.test(element.getAttribute(`aria-${flag}`) ?? ''));
  const expanded = element.getAttribute('aria-expanded');
  if (expanded) states.push(expanded === 'true' ? 'expanded' : 'collapsed');
  const sort = element.getAttribute('aria-sort');
  if (sort === 'ascending' || sort === 'descending') states.push(sort);
  return states;
}

/** The words that follow an element's ref. `value` is left to the caller, as it may be a secret. */
export function statesOf(element: Element, role: string, value: string): string {
  const states: string[] = [];
  const checked = checkedOf(element);
  if (checked === 'true' || checked === 'mixed') states.push(checked === 'true' ? 'checked' : 'mixed');
  if (element.matches(':disabled,[aria-disabled=true]')) states.push('disabled');
  if (element.getAttributeNames().some((name) => name.startsWith('aria-'))) states.push(...ariaStates(element));
  if (role === 'heading') states.push(`level=${Number(element.ariaLevel ?? element.localName[1]) || 2}`);
  if (element.localName === 'summary') states.push(element.matches('[open] > *') ? 'expanded' : 'collapsed');
  if (isField(element)) {
    if (TELLING_TYPE.test(element.type)) states.push(element.type);
    if (element.required) states.push('required');
    if (element.hasAttribute('readonly')) states.push('readonly');
    if (element.matches(':user-invalid')) states.push('invalid');
  }
  if (value) states.push(valueState(value));
  if (element instanceof HTMLSelectElement) states.push(`options: ${optionsOf(element)}`);
  return [...new Set(states)].join(' ');
}
