import { failureOf } from '@protocol/result.ts';
import { create } from 'zustand';
import type { Tone } from '../types.ts';

export interface ToastOptions {
  tone?: Tone;
  description?: string | undefined;
  action?: { label: string; run(): unknown } | undefined;
  /** A toast replaces the one with the same id, which by default is its text. */
  id?: string;
  /** `Infinity` keeps it until it is dismissed. */
  durationMs?: number;
}

export interface Toast extends ToastOptions {
  id: string;
  title: string;
}

const MAX_TOASTS = 4;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismissToast(id: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((each) => each.id !== id) }));
}

/** Returns a function that dismisses it. */
export function toast(title: string, options: ToastOptions = {}): () => void {
  const id = options.id ?? `${title}\n${options.description}`;
  dismissToast(id);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { ...options, id, title }].slice(-MAX_TOASTS) }));
  return () => dismissToast(id);
}

/**
 * Awaits work and shows its failure: `tryTo('save the file', call(…))` gives "Could not save the file" and the
 * reason. It resolves to undefined then. A cancelled call shows nothing.
 */
export async function tryTo<Value>(
  what: string,
  work: Promise<Value> | (() => Value | Promise<Value>),
): Promise<Value | undefined> {
  try {
    return await (typeof work === 'function' ? work() : work);
  } catch (error) {
    const { code, message } = failureOf(error);
    if (code !== 'CANCELLED') toast(`Could not ${what}`, { tone: 'danger', description: message });
    return undefined;
  }
}
