import type { Dispose } from '../state/emitter.ts';

export interface HangWatch {
  /** How long a ping may go unanswered. */
  patienceMs: number;
  /** Asks something trivial. A refusal is an answer too. */
  ping(): Promise<unknown>;
  /** Whether it is worth asking now. By default it always is. */
  isInDoubt?(): boolean;
  /** Whether it is computing, which excuses a long silence, though not an endless one. */
  isBusy?(): Promise<boolean>;
  onHang(): void;
}

/** Silence is counted in beats, not by the clock, so that a stall of Berth's own is not blamed on the other side. */
const BEATS = 4;
const BUSY_BEATS = 30 * BEATS;

/** Notices a program that is still there and no longer answers. Call the result when it has ended. */
export function watchForHang({ patienceMs, ping, isInDoubt, isBusy, onHang }: HangWatch): Dispose {
  let unanswered: { beats: number; idleBeats: number } | undefined;
  const forget = (): void => {
    unanswered = undefined;
  };
  const stop = (): void => {
    clearInterval(timer);
    forget();
  };
  const beat = async (): Promise<void> => {
    const wait = unanswered;
    if (isInDoubt?.() === false) return forget();
    if (!wait) {
      unanswered = { beats: 0, idleBeats: 0 };
      return (async () => ping())().then(forget, forget);
    }
    wait.idleBeats = (await isBusy?.()) ? 0 : wait.idleBeats + 1;
    if (unanswered !== wait || (++wait.beats < BUSY_BEATS && wait.idleBeats < BEATS)) return;
    stop();
    onHang();
  };
  const timer = setInterval(beat, patienceMs / BEATS).unref();
  return stop;
}
