/** What a subscriber to a collection receives: a snapshot, then changes. */
export type CollectionUpdate<Item> =
  { type: 'snapshot'; items: [string, Item][] } | { type: 'changes'; set: [string, Item][]; removed: string[] };

/** What a subscriber to a channel receives. After `reset`, events may have been missed: read afresh. */
export type ChannelUpdate<Event> = { type: 'reset' } | { type: 'events'; events: Event[] };

/** Returns `items` with `update` applied, leaving `items` as it was. */
export function applyUpdate<Item>(items: ReadonlyMap<string, Item>, update: CollectionUpdate<Item>): Map<string, Item> {
  if (update.type === 'snapshot') return new Map(update.items);
  const next = new Map(items);
  for (const id of update.removed) next.delete(id);
  for (const [id, item] of update.set) next.set(id, item);
  return next;
}
