import { tryTo } from '@/_ui/index.ts';

/** Runs one of the tree's actions, which load on first use, and shows its failure. */
export function act(what: string, run: (actions: typeof import('./actions.ts')) => unknown): Promise<unknown> {
  return tryTo(what, async () => run(await import('./actions.ts')));
}
