/**
 * The page can change between aiming and the arrival of the input. The guard stops input that would then land on
 * something else, before the page's own handlers see it.
 */
import { isSecretField } from '../secrets.ts';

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
/** A guard whose input never came must not hold up the user's own. */
const MAX_GUARD_MS = 5000;

let guard: { target?: Element; protectsSecrets?: boolean; verdict?: 'hit' | 'missed'; endsAt: number } | undefined;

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

function onText(event: Event): void {
  if (!guard?.protectsSecrets || performance.now() > guard.endsAt || !isSecretField(event.composedPath()[0])) return;
  guard.verdict = 'missed';
  stop(event);
}

export function guardPointer(target: Element): void {
  guard = { target, endsAt: performance.now() + MAX_GUARD_MS };
  for (const type of POINTER_EVENTS) addEventListener(type, onPointer, true);
}

export function guardSecrets(): void {
  guard = { protectsSecrets: true, endsAt: performance.now() + MAX_GUARD_MS };
  addEventListener('beforeinput', onText, true);
}

/** Returns whether any input was stopped. */
export function liftGuard(): boolean {
  const missed = guard?.verdict === 'missed';
  guard = undefined;
  return missed;
}
