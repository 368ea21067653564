import type { Choice, PageNotice } from '../../../../protocol/browser/browser-stream.ts';
import { after, before, focusedElement, isEditable, onPath, targetOf } from '../dom.ts';
import { clip, report } from './report.ts';

type Control = HTMLSelectElement | HTMLInputElement;
type PickerKind = Extract<PageNotice, { type: 'picker' }>['kind'];

const PICKERS = ['date', 'time', 'datetime-local', 'month', 'week', 'color']
  .map((type) => `input[type=${type}]`)
  .join();
/** The width of the icon at the end of a date or time field. */
const PICKER_ICON_PX = 24;
const MAX_SUGGESTIONS = 100;

let asking: Control | undefined;

function choiceOf(option: HTMLOptionElement, value: string): Choice {
  const group = clip(option.closest('optgroup')?.label);
  const label = clip(option.label || option.value);
  return { value: clip(value), label, group, isDisabled: option.matches(':disabled'), isSelected: option.selected };
}

function hasNativePopup(select: HTMLSelectElement): boolean {
  return !select.multiple && select.size <= 1 && getComputedStyle(select).appearance !== 'base-select';
}

function open(control: Control, event?: Event): void {
  if (control.disabled || (control instanceof HTMLInputElement && control.readOnly)) return;
  event?.preventDefault();
  control.focus({ preventScroll: true });
  asking = control;
  if (control instanceof HTMLSelectElement) {
    const shown = [...control.options].filter((option) => getComputedStyle(option).display !== 'none');
    report({ type: 'select', choices: shown.map((option) => choiceOf(option, String(option.index))) }, control);
  } else {
    const { value, min, max, step } = control;
    report({ type: 'picker', kind: control.type as PickerKind, value, min, max, step }, control);
  }
}

function suggest(input: HTMLInputElement): void {
  const typed = input.value.toLowerCase();
  const choices = [...(input.list?.options ?? [])]
    .filter(({ value, label, disabled }) => value && !disabled && `${value}\n${label}`.toLowerCase().includes(typed))
    .slice(0, MAX_SUGGESTIONS)
    .map((option) => choiceOf(option, option.value));
  asking = input;
  report({ type: 'suggestions', choices }, input);
}

function isOnPickerIcon(input: HTMLInputElement, { clientX, detail }: MouseEvent): boolean {
  if (input.type === 'color') return true;
  const { left, right } = input.getBoundingClientRect();
  const { direction, paddingInlineEnd } = getComputedStyle(input);
  const fromEnd = direction === 'rtl' ? clientX - left : right - clientX;
  return detail > 0 && fromEnd >= 0 && fromEnd <= Number.parseFloat(paddingInlineEnd) + PICKER_ICON_PX;
}

/** A popup that opened all the same, as by `showPicker()`, is closed and asked for again. */
function replaceOpenPopup(): void {
  const control = CSS.supports('selector(:open)') && document.querySelector<Control>(`:is(select, ${PICKERS}):open`);
  if (!control || (control instanceof HTMLSelectElement && !hasNativePopup(control))) return;
  control.focus({ preventScroll: true });
  control.blur();
  open(control);
}

/** Gives the control what the user chose in the workbench, as its own popup would have. */
export function choose({ value }: { value: string }): void {
  if (!asking) return;
  const key = asking instanceof HTMLSelectElement ? 'selectedIndex' : 'value';
  if (String(Reflect.get(asking, key)) === value) return;
  Reflect.set(asking, key, value);
  asking.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  asking.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Select popups, pickers, datalists and validation messages, which Chromium draws in windows of their own. */
export function watchControls(): void {
  after('mousedown', (event) => {
    const select = onPath<HTMLSelectElement>(event, 'select');
    if (select && event.button === 0 && !event.defaultPrevented && hasNativePopup(select)) open(select, event);
  });
  after('click', (event) => {
    const picker = onPath<HTMLInputElement>(event, PICKERS);
    const listed = onPath<HTMLInputElement>(event, 'input[list]');
    if (picker && !event.defaultPrevented && isOnPickerIcon(picker, event)) open(picker, event);
    else if (listed && !picker && isEditable(listed)) suggest(listed);
    setTimeout(replaceOpenPopup);
  });
  after('keydown', (event) => {
    const control = targetOf(event);
    if (event.defaultPrevented || !(control instanceof HTMLSelectElement || control instanceof HTMLInputElement))
      return;
    const opens = event.key === ' ' || event.key === 'F4' || (event.altKey && /^Arrow(Up|Down)$/.test(event.key));
    if (control instanceof HTMLSelectElement) {
      if ((opens || event.key === 'Enter') && hasNativePopup(control)) open(control, event);
    } else if (opens && control.matches(PICKERS)) open(control, event);
    else if (event.key === 'ArrowDown' && control.list) suggest(control);
  });
  before('input', (event) => {
    const input = targetOf(event);
    if (input instanceof HTMLInputElement && input.list && isEditable(input)) suggest(input);
  });
  before('invalid', (event) => {
    const control = event.target as Control;
    // Only the field that the browser then focuses gets a message; `checkValidity()` focuses none.
    setTimeout(() => {
      if (event.defaultPrevented || focusedElement() !== control) return;
      report({ type: 'invalid', message: clip(control.validationMessage) }, control);
    });
  });
  before('focusin', (event) => report({ type: 'focus', isEditable: isEditable(targetOf(event)) }, targetOf(event)));
}
