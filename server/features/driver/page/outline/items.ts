import { idOf } from '../ids.ts';
import { isSecretField } from '../secrets.ts';
import { shorten, squeeze } from '../text.ts';
import { computedName, givenName, tidyName } from './names.ts';
import { ACTIONABLE, CELLS, NAMED_BY_CONTENT, REGIONS } from './roles.ts';
import { statesOf, valueIn, valueState } from './states.ts';

/** A node of the outline: an element with a role, or a run of text when it has none. */
export interface Item {
  role?: string;
  /** The name, or the text itself. */
  name: string;
  element: Element;
  isOnScreen: boolean;
  children: Item[];
  id?: number;
  state?: string;
  secret?: string;
}

export interface Traits {
  role: string | undefined;
  /** How it is known to answer a click, if its role does not say so. */
  clickable: 'pointer' | 'handler' | undefined;
  /** `scrollable` and `draggable`, which earn an element a ref. */
  abilities: string[];
  isOnScreen: boolean;
}

/** A handler on an element that holds more than this serves its descendants, as a framework's root does. */
const MAX_CLICKABLE_ITEMS = 8;
const MAX_CLICKABLE_NAME = 150;
const DROPPED_IF_UNNAMED = new Set(['group', 'figure', 'region', 'image', 'application']);

const isText = (item: Item): boolean => item.role === undefined;
/** Whether it is only something to read, and can be folded into its parent's name. */
const isPassive = (item: Item): boolean => item.id === undefined && item.children.every(isPassive);
const hasControl = (item: Item): boolean => ACTIONABLE.has(item.role ?? '') || item.children.some(hasControl);

function textOf(items: Item[]): string {
  return squeeze(items.map((item) => item.name || textOf(item.children)).join(' '));
}

/** A row reads as one line of cells, with its controls beneath it. */
function foldCells(row: Item): Item[] {
  const cells = row.children;
  const isPlainCell = (cell: Item): boolean => CELLS.has(cell.role ?? '') && cell.id === undefined;
  const isSimple = ({ children }: Item): boolean => children.every(isPassive) || !children.some(isText);
  if (!cells.every(isPlainCell) || !cells.every(isSimple)) return cells;
  const texts = cells.map(({ name, children, state }) =>
    [children.length > 0 ? textOf(children.filter(isPassive)) : name, state && `(${state})`].filter(Boolean).join(' '),
  );
  while (texts.at(-1) === '') texts.pop();
  const controls = cells.flatMap((cell) => cell.children.filter((child) => !isPassive(child)));
  const { element, isOnScreen } = row;
  return texts.length > 0 ? [{ name: texts.join(' | '), element, isOnScreen, children: [] }, ...controls] : controls;
}

/** An icon with no name is best known by its classes. */
function iconHint(element: Element): string {
  const parts = [...element.querySelectorAll('svg,i,img,[class*=icon]'), element];
  const valuesOf = (name: string): (string | null)[] => parts.map((part) => part.getAttribute(name));
  const hint = ['data-testid', 'data-icon', 'class', 'id'].flatMap(valuesOf).find(Boolean);
  return hint ? `hint=${JSON.stringify(shorten(squeeze(hint), 50))}` : '';
}

function nameFromContent(item: Item): void {
  const { element, children } = item;
  // A tree item's name leaves out the items nested in it.
  const content = textOf(item.role === 'treeitem' ? children.filter((child) => !hasControl(child)) : children);
  const isFolded = item.name ? item.name.includes(content) : tidyName(content).length >= content.length;
  // Only the full algorithm knows the spacing around a link in a heading.
  if (item.role === 'heading' && children.length > 1) item.name ||= computedName(element);
  item.name ||= tidyName(content) || computedName(element) || tidyName(element.getAttribute('title') ?? '');
  if (isFolded) item.children = children.filter((child) => (item.role === 'heading' ? child.id : hasControl(child)));
}

function isWorthAClick({ clickable }: Traits, children: Item[]): boolean {
  if (!clickable) return false;
  // A mere wrapper of one control adds nothing to it.
  if (children.length === 1 && children[0]?.id !== undefined) return false;
  return clickable === 'pointer' || (children.length <= MAX_CLICKABLE_ITEMS && children.every(isPassive));
}

/** What an element adds to the outline, given what its content does. */
export function itemsFor(element: Element, tag: string, traits: Traits, children: Item[]): Item[] {
  const isControl = ACTIONABLE.has(traits.role ?? '');
  const isClickable = !isControl && isWorthAClick(traits, children);
  const hasAbility = traits.abilities.length > 0;
  const role = traits.role ?? (isClickable ? 'clickable' : hasAbility ? 'generic' : undefined);
  if (!role) return children;
  const item: Item = { role, name: givenName(element, tag), element, isOnScreen: traits.isOnScreen, children };
  const isActedOn = isControl || isClickable || hasAbility;
  if (!isActedOn && !item.name && DROPPED_IF_UNNAMED.has(role)) return children;
  if (role === 'row') item.children = foldCells(item);

  const isShortText = (): boolean => children.every(isPassive) && textOf(children).length <= MAX_CLICKABLE_NAME;
  const isPickedUp = isClickable || traits.abilities.includes('draggable');
  if (NAMED_BY_CONTENT.has(role) || role === 'heading' || (isPickedUp && role !== 'row' && isShortText())) {
    nameFromContent(item);
  } else if (isControl) {
    item.name ||= tidyName(element.getAttribute('title') ?? element.getAttribute('aria-placeholder') ?? '');
  } else if (item.name && children[0]?.name === item.name && isText(children[0])) {
    item.children = item.children.slice(1);
  }

  const value = valueIn(element);
  const isSecret = value !== '' && isSecretField(element);
  const states = [statesOf(element, role, isSecret ? '' : value), ...traits.abilities];
  if (isSecret) item.secret = value;
  if (/^(textbox|combobox|searchbox)$/.test(role) && children.length === 1 && children.every(isText)) {
    states.push(valueState(textOf(children)));
    item.children = [];
  }
  const isBare = !item.name && item.children.length === 0;
  if (isBare && (isClickable || role === 'button' || role === 'link')) states.push(iconHint(element));
  const state = states.filter(Boolean).join(' ');
  if (state) item.state = state;
  if (isBare && !isActedOn && !value && !CELLS.has(role) && role !== 'progressbar') return [];
  if (isActedOn || REGIONS.has(role)) item.id = idOf(element);
  // A list item that holds one link is that link.
  const only = item.children.length === 1 ? item.children[0] : undefined;
  return role === 'listitem' && !isActedOn && !state && only?.id !== undefined ? [only] : [item];
}
