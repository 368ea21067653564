/** One measure, taken for Berth and for what it is held against in the same run. */
export interface Row {
  measure: string;
  unit: string;
  berth: number;
  /** The peer or floor. */
  against?: { name: string; value: number };
  /** The ratio of Berth to the peer that it must stay under, or for a rate, over. */
  target?: { atMost: number } | { atLeast: number };
}

/** A file in bench/suites exports one of these as `run`. */
export type Suite = () => Promise<Row[]>;

export const ROUNDS = Number(process.env.ROUNDS ?? 5);

export function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  const [low = Number.NaN, high = Number.NaN] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return low + (high - low) * (at % 1);
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

export async function timed(action: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await action();
  return performance.now() - startedAt;
}

/** Median milliseconds of each action. They take turns, so that a change in the machine's load hits all alike. */
export async function race<Name extends string>(
  actions: Record<Name, () => unknown>,
  rounds = ROUNDS,
  warmUps = 1,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(actions).map(([name, action]) => ({
    name,
    action,
    samples: [] as number[],
  }));
  for (let round = -warmUps; round < rounds; round++) {
    for (const { action, samples } of entries) {
      const ms = await timed(action);
      if (round >= 0) samples.push(ms);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>;
}
