/** Settles as `work` does, or rejects as soon as one of the signals aborts. The work itself goes on. */
export function abortable<Value>(work: Promise<Value>, ...signals: (AbortSignal | undefined)[]): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      const aborted = signals.find((signal) => signal?.aborted);
      if (!aborted) return;
      release();
      reject(aborted.reason);
    };
    const release = (): void => {
      for (const signal of signals) signal?.removeEventListener('abort', abort);
    };
    for (const signal of signals) signal?.addEventListener('abort', abort);
    abort();
    work.then(resolve, reject).finally(release);
  });
}

/** Runs `work` with a signal that aborts with `signal`, or after `ms`. */
export async function within<Value>(
  ms: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal?.reason);
  const timer = setTimeout(abort, ms);
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
