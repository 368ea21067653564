import { setTimeout as delay } from 'node:timers/promises';

const PATIENCE_MS = 45_000;

/** Retries `check` until it returns something truthy without throwing, and resolves to that. */
export async function until<Value>(
  check: () => Value | Promise<Value>,
  patienceMs = PATIENCE_MS,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + patienceMs;
  let failure: unknown;
  for (let pause = 5; Date.now() < deadline; pause = Math.min(200, pause * 1.5)) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      failure = error;
    }
    await delay(pause);
  }
  throw failure ?? new Error(`This never became true: ${check}`);
}
