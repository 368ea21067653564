import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import type { PageStep, Target } from '../../../../protocol/browser-develop.ts';
import { before, focusedElement, isEditable, onPath, targetOf } from '../dom.ts';
import { selectorOf } from './selector.ts';

const NAMED =
  'button, a[href], input[type=submit], [role=button], [role=link], [role=tab], [role=menuitem], [role=option]';
const CLICKABLE = `${NAMED}, input, select, textarea, label, summary`;
/** Clicking these opens a popup that a test has no need of: it sets their value. */
const POPUPS = 'select, input:is([type=color], [type=range], [type=file])';
const SECRET = '[type=password], [autocomplete*="password"], [autocomplete*="one-time-code"], [autocomplete*="cc-"]';
const MODIFIERS = ['Control', 'Alt', 'Meta', 'Shift'];
const EDITING_KEYS = /^(Backspace|Delete|ArrowLeft|ArrowRight|Home|End|.)$/u;

const secrets = new WeakSet<Element>();

function nameOf(element: Element): Target['named'] {
  const role = element.matches(NAMED) ? getRole(element) : null;
  const name = role && computeAccessibleName(element).replace(/\s+/g, ' ').trim();
  if (!role || !name || name.length > 80 || element.getRootNode() !== document) return undefined;
  const isTwin = (other: Element): boolean =>
    other !== element && getRole(other) === role && computeAccessibleName(other).replace(/\s+/g, ' ').trim() === name;
  // Only those that could have the same name are worth the cost of computing it.
  const lookalikes = [...document.querySelectorAll(NAMED)].filter(
    (other) => other.textContent?.trim() === element.textContent?.trim() || other.hasAttribute('aria-label'),
  );
  return lookalikes.some(isTwin) ? undefined : { role, name };
}

function targetFor(element: Element): Target {
  const css = selectorOf(element);
  const frame = window === top ? undefined : location.href.replace(/[?#].*$/, '');
  return { css, named: /^(\[data-|#)[^ ]*$/.test(css) ? undefined : nameOf(element), frame };
}

function record(step: PageStep): void {
  berthReport(JSON.stringify(step));
}

function watchClicks(): void {
  let pressed: { element: Element; target: Target } | undefined;
  // Described as it is pressed, before the page's handlers change it.
  before('pointerdown', (event) => {
    const element = onPath(event, CLICKABLE) ?? targetOf(event);
    pressed = element && !element.matches(POPUPS) ? { element, target: targetFor(element) } : undefined;
    if (pressed?.element.matches(SECRET)) secrets.add(pressed.element);
  });
  before('pointerup', ({ button }) => {
    if (pressed && button === 2) record({ action: 'rightClick', target: pressed.target });
  });
  before('mouseup', ({ button, detail }) => {
    if (pressed && button === 0 && detail < 3)
      record({ action: detail === 2 ? 'doubleClick' : 'click', target: pressed.target });
    pressed = undefined;
  });
}

function recordValue(event: Event): void {
  const field = targetOf(event);
  // A popup's choice, and an agent's, reach the focused control as an event that no device made.
  if (!field || !(event.isTrusted || field === focusedElement() || field instanceof HTMLSelectElement)) return;
  if (field instanceof HTMLSelectElement) {
    record({
      action: 'select',
      target: targetFor(field),
      values: [...field.selectedOptions].map(({ value }) => value),
    });
  } else if (isEditable(field) || field.matches('[type=color], [type=range]')) {
    // A password stays one after the page has been asked to show it.
    if (field.matches(SECRET)) secrets.add(field);
    // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps an editor's line breaks
    const text = 'value' in field ? String(field.value) : (field as HTMLElement).innerText;
    record({ action: 'fill', target: targetFor(field), text, isSecret: secrets.has(field) });
  }
}

function recordKey(event: KeyboardEvent): void {
  const element = targetOf(event);
  const { key, code } = event;
  if (!element || MODIFIERS.includes(key) || event.isComposing || !code) return;
  const held = MODIFIERS.filter((modifier) => event.getModifierState(modifier));
  const isShortcut = (event.ctrlKey || event.metaKey) && /^[^acvxyz]$/i.test(key);
  const isNewLine = key === 'Enter' && !element.matches('input') && held.every((each) => each === 'Shift');
  // What these do to a field is in its value, which is recorded.
  if (element.matches('select') || (isEditable(element) && !isShortcut && (EDITING_KEYS.test(key) || isNewLine)))
    return;
  record({ action: 'press', target: targetFor(element), keys: [...held, key.length === 1 ? code : key] });
}

watchClicks();
addEventListener('input', recordValue, true);
before('keydown', recordKey);
