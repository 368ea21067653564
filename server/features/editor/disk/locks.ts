/** Runs the work on each file one piece at a time, in the order that it was asked for. */
export class Locks {
  private readonly tails = new Map<string, Promise<unknown>>();

  /** It joins all of its queues at once, so two holders can never wait for each other. */
  hold<Value>(keys: readonly string[], work: () => Value | Promise<Value>): Promise<Value> {
    const result = Promise.all(keys.map((key) => this.tails.get(key))).then(work);
    const release = (): void => {
      for (const key of keys) if (this.tails.get(key) === tail) this.tails.delete(key);
    };
    const tail = result.then(release, release);
    for (const key of keys) this.tails.set(key, tail);
    return result;
  }
}
