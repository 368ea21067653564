import type { Settled } from '../api.ts';
import { allAnimations } from '../changes.ts';
import { SIGNAL, signal } from '../shim/signals.ts';
import { animates, MOVES_OR_HIDES, msLeftOf } from './animations.ts';
import { liftGuard } from './guard.ts';

/** A transition that ends this soon is waited for. */
const MAX_TRANSITION_MS = 400;
/** A hidden or throttled document may never draw. */
const MAX_FRAME_MS = 100;

let earlier = new WeakSet<Animation>();
let downloads = false;

navigation.addEventListener('navigate', (event) => {
  downloads ||= event.downloadRequest !== null;
});

export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, MAX_FRAME_MS);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

export function watch(): void {
  liftGuard();
  downloads = false;
  earlier = new WeakSet(allAnimations());
  signal(SIGNAL.watch);
}

function isWorthWaiting(animation: Animation): boolean {
  const { target, pseudoElement } = animation.effect as KeyframeEffect;
  if (!target || pseudoElement || earlier.has(animation) || !(msLeftOf(animation) <= MAX_TRANSITION_MS)) return false;
  // Ripples, check marks and floating labels change nothing that is read.
  const hasContent = Boolean(target.textContent?.trim() || target.querySelector('slot'));
  return hasContent && !target.closest('label,legend,button') && animates(animation, MOVES_OR_HIDES);
}

function startedWork(boundMs: number): Promise<string[]> {
  return new Promise((resolve) => {
    const done = (event: Event): void =>
      resolve(
        String((event as CustomEvent).detail)
          .split('\n')
          .filter(Boolean),
      );
    addEventListener(SIGNAL.settled, done, { once: true });
    // The page can silence the shim, by `document.open()` for one.
    if (signal(SIGNAL.settle, boundMs)) setTimeout(resolve, boundMs + MAX_FRAME_MS, []);
    else void nextFrame().then(() => resolve([]));
  });
}

export async function settle(boundMs: number, frames: number): Promise<Settled> {
  const missed = liftGuard();
  for (let frame = 0; frame < frames; frame++) await nextFrame();
  const pending = await startedWork(boundMs);
  const transitions = allAnimations().filter(isWorthWaiting);
  if (transitions.length > 0) {
    const late = new Promise((resolve) => setTimeout(resolve, MAX_TRANSITION_MS + MAX_FRAME_MS));
    await Promise.race([Promise.allSettled(transitions.map(({ finished }) => finished)), late]);
    // What was hidden is removed when its end event fires, which is with the next frame.
    await nextFrame();
  }
  return { pending, missed, downloads };
}
