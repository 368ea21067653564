import { createContext, Script } from 'node:vm';
import * as z from 'zod';
import type { Dispose } from '../../core/index.ts';
import { messageOf, ToolError } from '../../protocol/result.ts';

export const Pattern = z.string().min(1).max(1000);
/** Below the minute after which most MCP clients give up on a call. */
export const WaitSeconds = z.number().min(0).max(86_400).default(45);

const MATCH_LIMIT_MS = 1000;
/** Under a flood, a waiter looks this often and no more. */
const RECHECK_MS = 25;
const CALL_WORK = new Script('work()');
let sandbox: { work?: () => unknown } | undefined;

/** A filter for lines by a regular expression, which is given up on before it can hang the server. */
export function linesMatching(pattern: string, flags = ''): (lines: string[]) => string[] {
  let expression: RegExp;
  try {
    expression = new RegExp(pattern, flags);
  } catch (error) {
    throw new ToolError('VALIDATION_ERROR', `${messageOf(error)}. Put \\ before a character that is meant as it is.`);
  }
  return (lines) => {
    sandbox ??= createContext({});
    sandbox.work = () => lines.filter((line) => expression.test(line));
    try {
      return CALL_WORK.runInContext(sandbox, { timeout: MATCH_LIMIT_MS });
    } catch {
      throw new ToolError('LIMIT_EXCEEDED', `The pattern ${pattern} is too slow to match. Use a simpler one.`);
    }
  };
}

/** The first value that `check` gives, asked now and after any of `events`. Undefined when the time is up. */
export async function waitFor<Value>(
  check: () => Value | undefined,
  events: readonly { on(listener: () => void): Dispose }[],
  seconds: number,
  signal: AbortSignal,
): Promise<Value | undefined> {
  const endAt = performance.now() + seconds * 1000;
  let checkedAt = Number.NEGATIVE_INFINITY;
  for (;;) {
    signal.throwIfAborted();
    const value = check();
    if (value !== undefined || performance.now() >= endAt) return value;
    const pauseMs = performance.now() - checkedAt < RECHECK_MS ? RECHECK_MS : 0;
    checkedAt = performance.now();
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        for (const stop of stops) stop();
        if (pauseMs > 0) setTimeout(resolve, pauseMs);
        else resolve();
      };
      const timer = setTimeout(wake, endAt - performance.now());
      const stops = events.map((event) => event.on(wake));
      signal.addEventListener('abort', wake);
    });
  }
}
