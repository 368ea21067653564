/** Puts `around` in front of a built-in method. A proxy keeps the method's name, length and native look. */
export function wrap<Owner extends object, Result = unknown>(
  owner: Owner,
  name: keyof Owner,
  around: (proceed: () => Result, args: unknown[], self: Owner) => Result,
): void {
  const original = owner[name];
  if (typeof original !== 'function') return;
  owner[name] = new Proxy(original, {
    apply: (target, self, args) => around(() => Reflect.apply(target, self, args), args, self),
  });
}

const addListener = EventTarget.prototype.addEventListener;

export function listen(target: EventTarget, type: string, listener: (event: Event) => void, once = false): void {
  addListener.call(target, type, listener, { capture: true, once });
}
