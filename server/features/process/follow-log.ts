import type { OutputLog } from './output-log.ts';

const BATCH_MS = 50;
/** More than this within one batch is a flood that nobody reads, and only its end is passed on. */
const MAX_BATCH_CHARACTERS = 128 * 1024;

/** Passes on what is added to a log, at a bounded rate. Calling the result passes on the rest, and stops. */
export function followLog(log: OutputLog, emit: (text: string) => void): () => void {
  let position = log.end;
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    clearTimeout(timer);
    timer = undefined;
    const skipped = log.end - position - MAX_BATCH_CHARACTERS;
    const notice = skipped > 0 ? `\n[… ${skipped} characters left out …]\n` : '';
    if (position < log.end) emit(notice + log.since(position + Math.max(0, skipped)));
    position = log.end;
  };
  const stop = log.appended.on(() => {
    timer ??= setTimeout(flush, BATCH_MS);
  });
  return () => {
    stop();
    flush();
  };
}
