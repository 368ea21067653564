import type { Box, Facts, Refusal } from '../api.ts';
import { idOf } from '../ids.ts';
import { computedName, quote } from '../outline/names.ts';
import { isDisabled, optionsOf } from '../outline/states.ts';
import { isSecretField } from '../secrets.ts';
import { squeeze } from '../text.ts';
import { activeElement, isShown, isWithin, queryAll } from '../tree.ts';
import { boxOf, patiently } from './aim.ts';
import { factsOf } from './facts.ts';
import { guardSecrets } from './guard.ts';
import { watch } from './settle.ts';

const MAX_LISTED_OPTIONS = 40;

const unfit = (reason: string): Refusal => ({ refused: 'unfit', reason });

function select(element: Element, selection: 'all' | 'end'): void {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else if ((element as HTMLElement).isContentEditable) getSelection()?.selectAllChildren(element);
  else return;
  if (selection === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
}

export function focus(
  element: Element,
  selection: 'all' | 'end' | 'keep',
  protectSecrets: boolean,
): Promise<(Facts & { box: Box }) | Refusal> {
  return patiently(element, () => {
    if (!isShown(element)) return 'is hidden';
    if (isDisabled(element)) return 'is disabled';
    if (selection !== 'keep' && element.hasAttribute('readonly')) return 'is read-only';
    watch();
    (element as HTMLElement).focus();
    const active = activeElement();
    if (!isWithin(active, element) && !element.matches('html,body')) return 'does not take the keyboard';
    if (selection !== 'keep') select(active, selection);
    // A secret field is about to be refused, and left to the user, whose keys must get through.
    if (protectSecrets && !isSecretField(active)) guardSecrets();
    return { ...factsOf(active), box: boxOf(element) };
  });
}

/** Native pickers are drawn outside the page, where input events cannot go. Their effect is these two events. */
function announce(element: Element): null {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
  return null;
}

export function setValue(input: HTMLInputElement, value: string): Refusal | null {
  const before = input.value;
  input.value = value;
  if (input.value === value.toLowerCase() || input.value === value) return announce(input);
  input.value = before;
  const examples: Record<string, string> = {
    date: '2030-12-31',
    time: '23:59',
    'datetime-local': '2030-12-31T23:59',
    month: '2030-12',
    week: '2030-W52',
    color: '#ff8800',
  };
  const form = examples[input.type] ?? `a step from ${input.min || 0} to ${input.max || 100}`;
  return unfit(`does not accept ${quote(value)}. It takes values such as ${form}`);
}

/** The candidate with exactly this name, else the one that differs only in case. */
function named<Candidate>(
  candidates: Candidate[],
  wanted: string,
  namesOf: (each: Candidate) => string[],
): Candidate | undefined {
  const find = (fold: (text: string) => string): Candidate | undefined =>
    candidates.find((each) => namesOf(each).some((name) => fold(name) === fold(wanted)));
  return find(squeeze) ?? find((text) => squeeze(text).toLowerCase());
}

export function choose(list: HTMLSelectElement, wanted: string[]): Refusal | null {
  if (wanted.length > 1 && !list.multiple) return unfit('takes only one option');
  const options = [...list.options];
  const chosen = new Set<HTMLOptionElement>();
  for (const name of wanted) {
    const option = named(options, name, ({ label }) => [label]) ?? named(options, name, ({ value }) => [value]);
    if (!option) return unfit(`has no option ${quote(name)}. It has ${optionsOf(list, MAX_LISTED_OPTIONS)}`);
    if (option.matches(':disabled')) return unfit(`has the option ${quote(name)} disabled`);
    chosen.add(option);
  }
  for (const option of options) option.selected = chosen.has(option);
  return announce(list);
}

/** An option of a scripted list. A list that does not say where its options are owns whichever are showing. */
export function findOption(list: Element, name: string): number | Refusal {
  const isOpen = list.matches('[role=listbox]') || list.ariaExpanded !== 'false';
  const homes = [list, ...(list.ariaControlsElements ?? [])];
  const hasSize = (each: Element): boolean => isShown(each) && each.getBoundingClientRect().width > 0;
  const all = isOpen ? queryAll('[role=option],[role^=menuitem],[role=treeitem]').filter(hasSize) : [];
  const own = all.filter((each) => homes.some((home) => isWithin(each, home)));
  const options = own.length > 0 ? own : all;
  const option = named(options, name, (each) => [computedName(each), each.textContent ?? '']);
  if (option) return idOf(option);
  const shown = options.slice(0, MAX_LISTED_OPTIONS).map((each) => quote(squeeze(each.textContent ?? '')));
  return unfit(`shows no option ${quote(name)}. It shows ${[...new Set(shown)].join(', ') || 'none'}`);
}
