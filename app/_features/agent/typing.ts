/** Longer than the gaps within a sentence. */
const PAUSE_MS = 1000;
/** A timer, since asking for a frame would make a terminal's echo wait for the one after it. */
const KEY_DRAWN_MS = 17;
/** The design system's endless animations. */
const ENDLESS = new Set(['spin', 'sweep', 'pulse']);

const waiting = new Set<() => void>();
const waitingForPause = new Set<() => void>();
const stilled = new Set<Animation>();
let pause: ReturnType<typeof setTimeout> | undefined;

function runAll(queue: Set<() => void>): void {
  const jobs = [...queue];
  queue.clear();
  for (const job of jobs) job();
}

function waitIn(queue: Set<() => void>, job: () => void, atMostMs: number): void {
  queue.add(job);
  setTimeout(() => queue.delete(job) && job(), atMostMs);
}

/**
 * A browser at rest draws a key at once. While anything is animated it draws on the display's beat, and a key waits
 * for the next one. So spinners stand still while the user types.
 */
function stillAnimations(): void {
  for (const animation of document.getAnimations()) {
    if (
      animation.playState !== 'running' ||
      !(animation instanceof CSSAnimation && ENDLESS.has(animation.animationName))
    )
      continue;
    animation.pause();
    stilled.add(animation);
  }
}

/** Says that no more keys are coming for now. */
export function endTyping(): void {
  clearTimeout(pause);
  pause = undefined;
  for (const animation of stilled) if (animation.playState === 'paused') animation.play();
  stilled.clear();
  runAll(waiting);
  runAll(waitingForPause);
}

function onKey(): void {
  clearTimeout(pause);
  pause = setTimeout(endTyping, PAUSE_MS);
  setTimeout(() => {
    if (isTyping()) stillAnimations();
    runAll(waiting);
  }, KEY_DRAWN_MS);
}

/** Follows keys, not `input` events: the editor and the terminal send none of those. */
export function watchTyping(): () => void {
  window.addEventListener('keydown', onKey, { capture: true, passive: true });
  return () => window.removeEventListener('keydown', onKey, { capture: true });
}

export function isTyping(): boolean {
  return pause !== undefined;
}

/** Runs `job` just after the next key is drawn, when another is least likely to come, or else after `atMostMs`. */
export function betweenKeys(job: () => void, atMostMs: number): void {
  waitIn(waiting, job, atMostMs);
}

/** Runs `job` when the user stops typing, or else after `atMostMs`. */
export function afterTyping(job: () => void, atMostMs: number): void {
  waitIn(waitingForPause, job, atMostMs);
}
