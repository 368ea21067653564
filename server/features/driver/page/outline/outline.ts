import type { Line, Outline, Place, Secret } from '../api.ts';
import { catchUp, forgetChanges } from '../changes.ts';
import type { Item } from './items.ts';
import { topModal, topOverlay, withoutCovered } from './modal.ts';
import { quote } from './names.ts';
import { CELLS } from './roles.ts';
import { Walk } from './walk.ts';

/** Longer text is broken between words, so that a budget or a search can take part of it. */
const MAX_LINE = 600;
const PIECES = new RegExp(`.{1,${MAX_LINE}}(?: |$)|.{1,${MAX_LINE}}`, 'gu');

let version = 0;
let previous: Line[] = [];

export function place(): Place {
  return { url: location.href, origin: location.origin === 'null' ? origin : location.origin, title: document.title };
}

function flatten(items: Item[]): { lines: Line[]; onScreen: number[]; secrets: Secret[] } {
  const lines: Line[] = [];
  const onScreen: number[] = [];
  const secrets: Secret[] = [];
  const add = (item: Item, depth: number): void => {
    const { role, name, id, state, secret, isOnScreen } = item;
    const push = (line: Line): void => {
      if (isOnScreen) onScreen.push(lines.length);
      lines.push(line);
    };
    let { children } = item;
    if (!role) {
      for (const text of name.length > MAX_LINE ? (name.match(PIECES) ?? []) : [name]) push({ depth, text });
      return;
    }
    const isPlain = !name && !state && id === undefined;
    const first = children[0];
    if (isPlain && first && !first.role && first.name.length <= MAX_LINE) {
      push({ depth, text: `${role}: ${first.name}`, hasRole: true });
      children = children.slice(1);
    } else if (isPlain && CELLS.has(role)) {
      for (const child of children) add(child, depth);
      return;
    } else {
      const text = name ? `${role} ${quote(name)}` : role;
      push({ depth, text, hasRole: true, id, state, secret, isFrame: role === 'iframe' || undefined });
      if (secret) secrets.push({ name: item.element.getAttribute('name') ?? '', value: secret });
    }
    for (const child of children) add(child, depth + 1);
  };
  for (const item of items) add(item, 0);
  return { lines, onScreen, secrets };
}

function isSame(a: Line | undefined, b: Line | undefined): boolean {
  return (
    a?.text === b?.text && a?.id === b?.id && a?.state === b?.state && a?.depth === b?.depth && a?.secret === b?.secret
  );
}

export function outline(known: number, mayReuse: boolean): Outline {
  catchUp();
  const walk = new Walk();
  const items = walk.read(mayReuse);
  forgetChanges();
  const modal = topModal(walk.dialogs) ?? topOverlay(walk.sheets, items);
  const { lines, onScreen, secrets } = flatten(modal ? withoutCovered(items, modal) : items);
  const shared = known === version ? Math.min(lines.length, previous.length) : 0;
  let keepStart = 0;
  let keepEnd = 0;
  while (keepStart < shared && isSame(lines[keepStart], previous[keepStart])) keepStart++;
  while (keepStart + keepEnd < shared && isSame(lines.at(-1 - keepEnd), previous.at(-1 - keepEnd))) keepEnd++;
  previous = lines;
  const patch = { version: ++version, keepStart, keepEnd, lines: lines.slice(keepStart, lines.length - keepEnd) };
  return { ...place(), ...patch, onScreen, secrets, isCut: walk.isCut, hasModal: modal !== undefined };
}
