/**
 * The work that an action started. While a watch lasts, whatever the page starts counts, unless it starts from a
 * callback of work that does not: that is how a poll or an endless animation stays out of it.
 */

export interface Job {
  /** How it is named if it is still pending when the wait ends. */
  label: string;
  isAwaited: boolean;
  /** When it falls due, counted from its cause. */
  dueMs: number;
}

/** Timers and frames are awaited when they fall due this soon after the input, or after a response to it. */
export const HORIZON_MS = 350;
/** A watch that nobody asks about, such as that of a page that the user opened, ends by itself. */
const MAX_WATCH_MS = 15_000;

export const now = performance.now.bind(performance);
export const startTimer = setTimeout.bind(window);
const stopTimer = clearTimeout.bind(window);
const post = MessagePort.prototype.postMessage;
const postTask = scheduler.postTask.bind(scheduler);

const jobs = new Set<Job>();
const repeats = new Map<string, number>();
/** For each address, how many requests to it have been answered one after another. Those sent together count once. */
export const rounds = new Map<string, number>();
let watchEndsAt = now() + MAX_WATCH_MS;
let causeAt = now();
/** The time since then by the delays that were asked for, which a slow machine or a long render does not stretch. */
let elapsedMs = 0;
let isInBackground = false;
let isStirred = false;
let wake: (() => void) | undefined;
let channel: MessageChannel | undefined;
const turns: (() => void)[] = [];

export function watch(): void {
  jobs.clear();
  repeats.clear();
  rounds.clear();
  renewWatch();
}

export function renewWatch(): void {
  watchEndsAt = now() + MAX_WATCH_MS;
  noteCause();
}

/** Input or a response has arrived, and what follows is its effect. */
export function noteCause(): void {
  causeAt = now();
  elapsedMs = 0;
  isInBackground = false;
}

export function isCaused(): boolean {
  return !isInBackground && now() < watchEndsAt;
}

export function isWithinHorizon(delayMs: number): boolean {
  return elapsedMs + delayMs <= HORIZON_MS;
}

/** Whether a timer lies between the cause and what runs now. */
export function isDelayed(): boolean {
  return elapsedMs > 0;
}

/** Counts one more start of the same thing. Past `times`, it is a loop. */
export function isRepeating(key: string, times: number): boolean {
  const count = (repeats.get(key) ?? 0) + 1;
  repeats.set(key, count);
  return count > times;
}

/** Something was queued that has no end to wait for, so the wait lasts one more turn. */
export function stir(): void {
  if (isCaused() && now() < causeAt + HORIZON_MS) isStirred = true;
}

export function begin(label: string, delayMs = 0): Job {
  const job = { label, isAwaited: delayMs === 0 || isWithinHorizon(delayMs), dueMs: elapsedMs + delayMs };
  jobs.add(job);
  return job;
}

/** For work that may never end. Past its time it is no longer waited for, but is still named as pending. */
export function beginBriefly(label: string, patienceMs: number): Job {
  const job = begin(label);
  startTimer(() => {
    job.isAwaited = false;
    wake?.();
  }, patienceMs);
  return job;
}

export function drop(job: Job | undefined): void {
  if (job && jobs.delete(job)) wake?.();
}

/** Called as a callback of `job` is about to run. The mark lasts through the promise reactions that follow it. */
export function resume(job: Job | undefined, isResponse = false): void {
  if (now() >= watchEndsAt) return;
  if (job && jobs.has(job)) {
    isInBackground = false;
    isStirred = true;
    elapsedMs = job.dueMs;
    if (isResponse) noteCause();
    drop(job);
  } else if (!isInBackground) {
    isInBackground = true;
    void postTask(() => (isInBackground = false), { priority: 'user-blocking' });
  }
}

function nextTurn(): Promise<void> {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= () => turns.shift()?.();
  Reflect.apply(post, channel.port2, [0]);
  return new Promise((resolve) => turns.push(resolve));
}

/** Waits for the work, and resolves to what is left. */
export async function settle(boundMs: number): Promise<string[]> {
  let isLate = false;
  const timer = startTimer(() => {
    isLate = true;
    wake?.();
  }, boundMs);
  const isBusy = (): boolean => [...jobs].some((job) => job.isAwaited);
  do {
    while (isBusy() && !isLate) await new Promise<void>((resolve) => (wake = resolve));
    isStirred = false;
    await nextTurn();
  } while ((isStirred || isBusy()) && !isLate);
  stopTimer(timer);
  // The server asks again if a script was still loading.
  watchEndsAt = now() + boundMs;
  return [...new Set([...jobs].map((job) => job.label))].filter(Boolean);
}
