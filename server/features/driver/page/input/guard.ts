/**
 * The page can change between aiming and the arrival of the input. The guard stops input that would then land on
 * something else, before the page's own handlers see it.
 */
import type { KeyRules } from '../api.ts';
import { isField, isSecretField } from '../secrets.ts';
import { activeElement } from '../tree.ts';

const POINTER_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput'];
/** A guard whose input never came must not hold up the user's own. */
const MAX_GUARD_MS = 5000;

interface Guard {
  target?: Element;
  keys?: KeyRules & { expected: Element | undefined };
  verdict?: 'hit' | 'missed';
  endsAt: number;
}

let guard: Guard | undefined;

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onPointer(event: Event): void {
  if (!guard?.target || !event.isTrusted || performance.now() > guard.endsAt) return;
  // Only the press is judged: a menu that opens under the pointer rightly gets the release.
  guard.verdict ??= event.composedPath().includes(guard.target) ? 'hit' : 'missed';
  if (guard.verdict === 'missed') stop(event);
}

/** Text that is about to go into something which takes none goes into a closed shadow root of it. */
function hidesItsField(event: Event, active: Element): boolean {
  const takesText = isField(active) || (active as HTMLElement).isContentEditable || Reflect.get(active, 'editContext');
  return event.type === 'beforeinput' && event.composedPath()[0] === active && !takesText;
}

function onKey(event: Event): void {
  if (!guard?.keys || !event.isTrusted || performance.now() > guard.endsAt) return;
  const { expected, isExact, protectsSecrets } = guard.keys;
  const active = activeElement();
  // A handler of the key itself may move the keyboard, and the key's text then follows it.
  const mayBeSecret = (): boolean =>
    isSecretField(active) || ((isExact || active !== expected) && hidesItsField(event, active));
  if ((event.type === 'keydown' && isExact && active !== expected) || (protectsSecrets && mayBeSecret()))
    guard.verdict = 'missed';
  if (guard.verdict === 'missed') stop(event);
}

export function guardPointer(target: Element): void {
  guard = { target, endsAt: performance.now() + MAX_GUARD_MS };
  for (const type of POINTER_EVENTS) addEventListener(type, onPointer, true);
}

export function guardKeys(expected: Element | undefined, rules: KeyRules): void {
  guard = { keys: { expected, ...rules }, endsAt: performance.now() + MAX_GUARD_MS };
  for (const type of KEY_EVENTS) addEventListener(type, onKey, true);
}

/** Returns whether any input was stopped. */
export function liftGuard(): boolean {
  const missed = guard?.verdict === 'missed';
  guard = undefined;
  return missed;
}
