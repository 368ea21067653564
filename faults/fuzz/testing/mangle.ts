import fc from 'fast-check';
import { SEED } from '../../testing/seed.ts';

/** A valid message with some fields replaced by any JSON, and now and then cut short. */
export function mangled(valid: object, count = 100): string[] {
  const mangle = (value: unknown): fc.Arbitrary<unknown> => {
    const kept =
      typeof value === 'object' && !Array.isArray(value)
        ? fc.record(Object.fromEntries(Object.entries(value ?? {}).map(([key, each]) => [key, mangle(each)])))
        : fc.constant(value);
    return fc.oneof({ arbitrary: kept, weight: 4 }, fc.jsonValue({ maxDepth: 2 }));
  };
  const line = fc
    .tuple(mangle(valid), fc.option(fc.nat(40), { freq: 2 }), fc.nat(4))
    .map(([value, cut, chance]) => JSON.stringify(value).slice(0, chance === 0 ? (cut ?? undefined) : undefined));
  return fc.sample(line, { seed: SEED, numRuns: count }).filter(Boolean);
}
