import type { Box, Facts, Option, Refusal } from '../api.ts';
import { idOf } from '../ids.ts';
import { computedName, quote } from '../outline/names.ts';
import { isDisabled, optionsOf } from '../outline/states.ts';
import { isSecretField } from '../secrets.ts';
import { squeeze } from '../text.ts';
import { activeElement, closest, isShown, isWithin, queryAll, shownText } from '../tree.ts';
import { boxOf, modalCover, patiently } from './aim.ts';
import { factsOf } from './facts.ts';
import { guardKeys } from './guard.ts';
import { nextFrame, watch } from './settle.ts';

const MAX_LISTED_OPTIONS = 40;
/** How long a virtual list is scrolled in search of an option. */
const MAX_SCROLLING_MS = 8000;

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
    const cover = activeElement() === element ? undefined : modalCover(element);
    if (cover) return cover;
    watch();
    (element as HTMLElement).focus();
    const active = activeElement();
    if (!isWithin(active, element) && !element.matches('html,body')) return 'does not take the keyboard';
    if (selection !== 'keep') select(active, selection);
    // A secret field is about to be refused, and left to the user, whose keys must get through.
    if (protectSecrets && !isSecretField(active)) guardKeys(active, { isExact: false, protectsSecrets: true });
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

function hasSize(element: Element): boolean {
  return isShown(element) && element.getBoundingClientRect().width > 0;
}

/** A list that does not say where its options are owns whichever are showing. */
function shownOptions(list: Element): Element[] {
  if (!list.matches('[role=listbox]') && list.ariaExpanded === 'false') return [];
  const controlled = list.ariaControlsElements ?? [];
  const all = queryAll('[role=option],[role^=menuitem],[role=treeitem]').filter(hasSize);
  const own = all.filter((each) => [list, ...controlled].some((home) => isWithin(each, home)));
  if (own.length > 0) return own;
  // A virtual list may keep its roles in a copy with no size, for screen readers, and draw plain rows beside that.
  const rows = controlled
    .filter((home) => !hasSize(home))
    .flatMap((home) => [...(home.parentElement?.querySelectorAll('[aria-selected]') ?? [])].filter(hasSize));
  return rows.length > 0 ? rows : all;
}

/** Some lists mark the highlighted option as selected. One that takes several says so, or shows them beside its input. */
function isAmongChosen(option: Element, list: Element): boolean {
  if ((option.ariaChecked ?? option.ariaSelected) !== 'true') return false;
  if (option.role === 'menuitemcheckbox' || closest(option, (each) => each.ariaMultiSelectable === 'true')) return true;
  const field = list.localName === 'input' ? closest(list, (each) => shownText(each) !== '') : undefined;
  if (!field || isWithin(option, field)) return false;
  return [...field.querySelectorAll('span,div')].some((chip) => shownText(chip) === shownText(option));
}

/** The scroll event comes with one frame, and the rows that it asks for by the next. */
async function scrollList(box: Element, top: number, boundMs: number): Promise<void> {
  const before = box.scrollTop;
  box.scrollTo({ top, behavior: 'instant' });
  if (box.scrollTop === before) return;
  await new Promise((resolve) => {
    box.addEventListener('scroll', resolve, { once: true });
    setTimeout(resolve, boundMs);
  });
  await nextFrame();
}

/** An option of a scripted list. With `mayScroll`, a list that draws only the rows in view is gone through from its top. */
export async function findOption(list: Element, name: string, mayScroll: boolean): Promise<Option | Refusal> {
  const seen = new Set<string>();
  const look = (): Element | undefined => {
    const options = shownOptions(list);
    for (const each of options) if (seen.size < MAX_LISTED_OPTIONS) seen.add(quote(squeeze(each.textContent ?? '')));
    return named(options, name, (each) => [computedName(each), each.textContent ?? '']);
  };
  let option = look();
  const scrolls = (each: Element): boolean =>
    each.scrollHeight > each.clientHeight * 1.2 && /auto|scroll|hidden/.test(getComputedStyle(each).overflowY);
  const box = !option && mayScroll ? closest(shownOptions(list)[0] ?? null, scrolls) : undefined;
  const endsAt = performance.now() + MAX_SCROLLING_MS;
  for (let top = 0; box?.clientHeight && !box.matches('html,body') && !option; top += box.clientHeight) {
    if (top >= box.scrollHeight || performance.now() > endsAt) break;
    await scrollList(box, top, endsAt - performance.now());
    option = look();
  }
  if (!option) return unfit(`shows no option ${quote(name)}. It shows ${[...seen].join(', ') || 'none'}`);
  return { id: idOf(option), isAmongChosen: isAmongChosen(option, list) };
}
