/** The promise's value, or undefined once `boundMs` has passed. */
export function within<Value>(boundMs: number, promise: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, boundMs, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
