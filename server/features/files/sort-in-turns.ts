import { setImmediate as breathe } from 'node:timers/promises';

/** This many are handled at a time. */
export const SLICE = 5000;

/** A merge sort that lets other calls have their turn: comparing 500,000 names by locale takes many seconds. */
export async function sortInTurns<Item>(items: Item[], compare: (a: Item, b: Item) => number): Promise<Item[]> {
  if (items.length <= SLICE) return items.toSorted(compare);
  const middle = items.length >> 1;
  const left = await sortInTurns(items.slice(0, middle), compare);
  const right = await sortInTurns(items.slice(middle), compare);
  const merged: Item[] = [];
  let [fromLeft, fromRight] = [0, 0];
  while (fromLeft < left.length && fromRight < right.length) {
    if (merged.length % SLICE === 0) await breathe();
    const isLeftNext = compare(left[fromLeft] as Item, right[fromRight] as Item) <= 0;
    merged.push((isLeftNext ? left[fromLeft++] : right[fromRight++]) as Item);
  }
  return merged.concat(left.slice(fromLeft), right.slice(fromRight));
}
