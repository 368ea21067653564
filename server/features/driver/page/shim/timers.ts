import {
  begin,
  beginBriefly,
  drop,
  HORIZON_MS,
  isCaused,
  isRepeating,
  isWithinHorizon,
  type Job,
  resume,
  stir,
} from './work.ts';
import { wrap } from './wrap.ts';

/** A later timer than this is housekeeping, such as a session's expiry, and is not worth a mention. */
const MAX_MENTIONED_MS = 3000;
/** The same timer set this often, one after another, is a loop. */
const MAX_ROUNDS = 4;
/** A page that animates from its start is followed for only so many frames. */
const MAX_FRAMES_AT_LOAD = 3;
const FRAME_MS = 17;
/** More calls of one of the browser's own services than this, within one action, are a loop. */
const MAX_SERVICE_CALLS = 20;

const nextFrame = requestAnimationFrame.bind(window);
let hasHadInput = false;
let running: { key: string; round: number } | undefined;

export function noteInput(): void {
  hasHadInput = true;
  running = undefined;
}

export function isCausedByInput(): boolean {
  return hasHadInput && isCaused();
}

/** What follows the promise belongs to its job. With none, it is background work, except while a page starts. */
export function followPromise(promise: Promise<unknown>, job: Job | undefined): Promise<unknown> {
  return promise.finally(() => hasHadInput && resume(job, true));
}

function timerJob(delayMs: number, round: number): Job | undefined {
  if (round > MAX_ROUNDS || delayMs > MAX_MENTIONED_MS) return undefined;
  return isWithinHorizon(delayMs) || (round === 1 && hasHadInput) ? begin('a timer', delayMs) : undefined;
}

function frameJob(): Job | undefined {
  if (document.hidden || !isWithinHorizon(FRAME_MS)) return undefined;
  return hasHadInput || !isRepeating('frame', MAX_FRAMES_AT_LOAD) ? begin('', FRAME_MS) : undefined;
}

function idleJob(_delayMs: number, round: number): Job | undefined {
  return hasHadInput && round === 1 ? beginBriefly('', HORIZON_MS) : undefined;
}

/** The browser's own services that answer with a promise, soon. */
function followServices(): void {
  const ciphers = 'encrypt decrypt sign verify digest generateKey deriveKey deriveBits importKey exportKey';
  const services: [object | undefined, string][] = [
    // These three exist only on https and localhost.
    [window.SubtleCrypto?.prototype, ciphers],
    [window.Clipboard?.prototype, 'write writeText'],
    [window.Cache?.prototype, 'match put'],
    [HTMLImageElement.prototype, 'decode'],
    [Object.getPrototypeOf(scheduler), 'postTask yield'],
  ];
  for (const [prototype = {}, names] of services) {
    for (const name of names.split(' ')) {
      wrap<object, Promise<unknown>>(prototype, name as never, (proceed) => {
        const isAwaited = isCausedByInput() && !isRepeating(name, MAX_SERVICE_CALLS);
        return followPromise(proceed(), isAwaited ? beginBriefly('', HORIZON_MS) : undefined);
      });
    }
  }
}

type Scheduler = 'setTimeout' | 'setInterval' | 'requestAnimationFrame' | 'requestIdleCallback';
type Canceller = 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame' | 'cancelIdleCallback';

function follow(starts: Scheduler[], stops: Canceller[], jobFor: typeof timerJob): void {
  const jobs = new Map<unknown, Job>();
  for (const start of starts) {
    wrap(window, start, (proceed, args) => {
      const [callback, delay] = args;
      if (typeof callback !== 'function') return proceed();
      const delayMs = Number(delay) || 0;
      const key = isCaused() ? `${delayMs} ${callback.name}` : '';
      let round = running?.key === key ? running.round + 1 : 1;
      let job = key ? jobFor(delayMs, round) : undefined;
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        jobs.delete(handle);
        running = { key, round };
        resume(job);
        // An interval that an input started is followed as a timer that sets itself again is.
        job = job && start === 'setInterval' && isCausedByInput() ? jobFor(delayMs, ++round) : undefined;
        if (job) jobs.set(handle, job);
        return Reflect.apply(callback, this, given);
      };
      const handle = proceed();
      if (job) jobs.set(handle, job);
      return handle;
    });
  }
  for (const stop of stops) {
    wrap(window, stop, (proceed, [handle]) => {
      drop(jobs.get(handle));
      jobs.delete(handle);
      return proceed();
    });
  }
}

export function followTimers(): void {
  follow(['setTimeout', 'setInterval'], ['clearTimeout', 'clearInterval'], timerJob);
  follow(['requestAnimationFrame'], ['cancelAnimationFrame'], frameJob);
  follow(['requestIdleCallback'], ['cancelIdleCallback'], idleJob);
  followServices();
  // An observer reports with the next frame, and virtual lists draw nothing until then.
  for (const { prototype } of [ResizeObserver, IntersectionObserver]) {
    wrap<{ observe: unknown }>(prototype, 'observe', (proceed) => {
      const job = isCaused() ? frameJob() : undefined;
      if (job) nextFrame(() => nextFrame(() => resume(job)));
      return proceed();
    });
  }
  // React and others schedule their rendering by messages.
  wrap(MessagePort.prototype, 'postMessage', (proceed) => {
    stir();
    return proceed();
  });
}
