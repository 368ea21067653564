import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import type { PageStep, Spot, Target } from '../../../../protocol/browser/browser-develop.ts';
import { before, focusedElement, isEditable, onPath, targetOf } from '../dom.ts';
import { watchHovers } from './hover.ts';
import { selectorOf } from './selector.ts';

const NAMED =
  'button, a[href], input[type=submit], [role=button], [role=link], [role=tab], [role=menuitem], [role=option]';
const CLICKABLE = `${NAMED}, input, select, textarea, label, summary`;
/** Clicking these opens a popup that a test has no need of: it sets their value. */
const POPUPS = 'select, input:is([type=color], [type=range], [type=file])';
const SECRET = '[type=password], [autocomplete*="password"], [autocomplete*="one-time-code"], [autocomplete*="cc-"]';
const MODIFIERS = ['Control', 'Alt', 'Meta', 'Shift'] as const;
const EDITING_KEYS = /^(Backspace|Delete|ArrowLeft|ArrowRight|Home|End|.)$/u;
const CLICK_SLIP_PX = 10;
const MAX_KEPT_FILE_BYTES = 256 * 1024;

const secrets = new WeakSet<Element>();
/** The script outlasts its recording, and then must cost the page nothing. */
let isRecording = true;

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

function heldIn(event: KeyboardEvent | MouseEvent): (typeof MODIFIERS)[number][] {
  return MODIFIERS.filter((modifier) => event.getModifierState(modifier));
}

function spotOf(element: Element, { clientX, clientY }: MouseEvent): Spot {
  const { x, y } = element.getBoundingClientRect();
  return { target: targetFor(element), x: Math.round(clientX - x), y: Math.round(clientY - y) };
}

/** By pointer events, since a page that cancels `pointerdown`, as menu buttons do, gets no mouse events. */
function watchPointer(): void {
  const hoversFor = watchHovers(`${CLICKABLE}, li, [onclick]`, () => isRecording);
  let pressed: { element: Element; event: MouseEvent; spot: Spot; hovers: Target[] } | undefined;
  let clicked: Target | undefined;
  const finish = (step: PageStep): void => {
    for (const target of pressed?.hovers ?? []) record({ action: 'hover', target });
    record(step);
    pressed = undefined;
  };
  // Described as it is pressed, before the page's handlers change it.
  before('pointerdown', (event) => {
    const element = onPath(event, CLICKABLE) ?? targetOf(event);
    pressed = undefined;
    clicked = undefined;
    if (!element || element.matches(POPUPS)) return;
    pressed = { element, event, spot: spotOf(element, event), hovers: hoversFor(element).map(targetFor) };
    if (element.matches(SECRET)) secrets.add(element);
  });
  before('pointerup', ({ button, clientX, clientY }) => {
    if (!pressed) return;
    const { element, event, spot } = pressed;
    const [byX, byY] = [Math.round(clientX - event.clientX), Math.round(clientY - event.clientY)];
    if (button === 2) finish({ action: 'rightClick', target: spot.target });
    else if (button !== 0) return;
    else if (Math.hypot(byX, byY) > CLICK_SLIP_PX && !isEditable(element))
      finish({ action: 'drag', ...spot, to: { ...spot, x: spot.x + byX, y: spot.y + byY } });
    else {
      clicked = spot.target;
      finish({ action: 'click', target: clicked, held: heldIn(event) });
    }
  });
  before('dblclick', () => clicked && record({ action: 'doubleClick', target: clicked }));
  before('drop', (event) => {
    const element = targetOf(event);
    if (pressed && element) finish({ action: 'drag', ...pressed.spot, to: spotOf(element, event) });
  });
  before('dragend', () => {
    pressed = undefined;
  });
}

function recordFiles(field: HTMLInputElement): void {
  const files = [...(field.files ?? [])];
  record({ action: 'upload', target: targetFor(field), files: files.map(({ name }) => ({ name })) });
  for (const file of files.filter(({ size }) => size <= MAX_KEPT_FILE_BYTES)) {
    const reader = new FileReader();
    reader.onload = (): void =>
      berthReport(JSON.stringify({ name: file.name, base64: String(reader.result).replace(/^.*,|^data:$/, '') }));
    reader.readAsDataURL(file);
  }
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
  } else if (field instanceof HTMLInputElement && field.type === 'file') recordFiles(field);
  else if (isEditable(field) || field.matches('[type=color], [type=range]')) {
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
  if (!element || MODIFIERS.some((each) => each === key) || event.isComposing || !code) return;
  const held = heldIn(event);
  const isShortcut = (event.ctrlKey || event.metaKey) && /^[^acvxyz]$/i.test(key);
  const isNewLine = key === 'Enter' && !element.matches('input') && held.every((each) => each === 'Shift');
  // What these do to a field is in its value, which is recorded.
  if (element.matches('select') || (isEditable(element) && !isShortcut && (EDITING_KEYS.test(key) || isNewLine)))
    return;
  record({ action: 'press', target: targetFor(element), keys: [...held, key.length === 1 ? code : key] });
}

watchPointer();
addEventListener('input', recordValue, true);
before('keydown', recordKey);
Object.assign(globalThis, {
  berth: {
    setRecording: (isOn: boolean): void => {
      isRecording = isOn;
    },
  },
});
// Any report is answered by `setRecording(false)` when there is no recording.
berthReport('null');
