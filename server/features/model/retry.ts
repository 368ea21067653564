import { setTimeout as delay } from 'node:timers/promises';
import type { CallHandler, ModelCall, ModelEvent } from './calls.ts';
import { ModelError } from './failures.ts';

const MAX_RETRIES = 4;
const FIRST_WAIT_MS = 500;
/** A provider that asks for a longer wait than this is reported, not waited for. */
const MAX_WAIT_MS = 120_000;

/** Retries rate limits and overloads, for as long as the provider asks or with backoff, until output has begun. */
export async function* retrying(call: ModelCall, next: CallHandler): AsyncGenerator<ModelEvent> {
  for (let retries = 0; ; retries++) {
    let hasOutput = false;
    try {
      for await (const event of next(call)) {
        hasOutput ||= event.type !== 'stream-start' && event.type !== 'response-metadata';
        yield event;
      }
      return;
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== 'transient' || hasOutput) throw error;
      const waitMs = error.details.retryAfterMs ?? FIRST_WAIT_MS * 2 ** retries * (1 + Math.random() / 4);
      if (retries === MAX_RETRIES || waitMs > MAX_WAIT_MS) throw error;
      yield { type: 'retry', waitMs, reason: error.message };
      await delay(waitMs, undefined, { signal: call.signal }).catch(() => call.signal.throwIfAborted());
    }
  }
}
