import { appendFileSync, renameSync, statSync } from 'node:fs';
import { type Logger, pino } from 'pino';
import { redactText } from './redact.ts';

export type { Logger };

/** At this size the log becomes `<file>.1`, replacing the one before. */
const MAX_LOG_BYTES = 5 * 1024 * 1024;

/** Structured logs, one JSON object a line. Each line is on disk before the call returns, so a crash loses none. */
export function createLogger(file: string): Logger {
  const write = (line: string): void => {
    try {
      appendFileSync(file, line, { mode: 0o600 });
      if (statSync(file).size > MAX_LOG_BYTES) renameSync(file, `${file}.1`);
    } catch {
      // A full disk must not turn logging a failure into a second failure.
    }
  };
  const err = (error: unknown): object =>
    error instanceof Error
      ? { type: error.name, message: redactText(error.message), stack: redactText(error.stack ?? '') }
      : { message: redactText(String(error)) };
  return pino({ level: process.env.BERTH_LOG_LEVEL ?? 'info', base: null, serializers: { err } }, { write });
}
