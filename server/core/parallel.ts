import pLimit from 'p-limit';

/** Enough to keep Node's four threads for files busy, and few enough that other callers still get their turn. */
const AT_ONCE = 8;

/**
 * Works on a few items at a time, and gives the results in their order. After a failure no more is begun, and the
 * earliest item's error is thrown once all that was under way has ended, so the caller can clean up.
 */
export async function mapInParallel<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(AT_ONCE);
  let failure: { index: number; error: unknown } | undefined;
  const results: Result[] = [];
  await limit.map(items, async (item, index) => {
    try {
      if (!failure) results[index] = await work(item, index);
    } catch (error) {
      if (!failure || index < failure.index) failure = { index, error };
    }
  });
  if (failure) throw failure.error;
  return results;
}
