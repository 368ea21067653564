import { isDeepStrictEqual } from 'node:util';
import type { CollectionUpdate } from '../../protocol/topics.ts';
import { Topic, type TopicOptions } from './topic.ts';

interface CollectionOptions<Item> extends TopicOptions {
  /** Lets a subscriber follow one part, such as one project's items. An item's scope never changes. */
  scopeOf?: (item: Item) => string;
}

interface Change {
  id: string;
  scope: string | undefined;
}

/** Keyed state that is pushed to the UI. Items are replaced whole, never changed in place. */
export class Collection<Item> extends Topic<CollectionUpdate<Item>, Change> {
  private readonly items = new Map<string, Item>();
  private readonly scopeOf: (item: Item) => string | undefined;

  constructor(options: CollectionOptions<Item> = {}) {
    super(options);
    this.scopeOf = options.scopeOf ?? (() => undefined);
  }

  get(id: string): Item | undefined {
    return this.items.get(id);
  }

  values(scope?: string): Item[] {
    return this.within(scope).map(([, item]) => item);
  }

  set(id: string, item: Item): void {
    if (isDeepStrictEqual(this.items.get(id), item)) return;
    this.items.set(id, item);
    this.append({ id, scope: this.scopeOf(item) });
  }

  /** Changes some fields of an item, if it still exists. */
  update(id: string, fields: Partial<Item>): void {
    const item = this.items.get(id);
    if (item) this.set(id, { ...item, ...fields });
  }

  delete(id: string): void {
    const item = this.items.get(id);
    if (item === undefined) return;
    this.items.delete(id);
    this.append({ id, scope: this.scopeOf(item) });
  }

  /** Makes `items` the whole content of a scope, pushing only what differs. */
  replace(items: ReadonlyMap<string, Item>, scope?: string): void {
    for (const [id] of this.within(scope)) if (!items.has(id)) this.delete(id);
    for (const [id, item] of items) this.set(id, item);
  }

  protected startAfresh(scope: string | undefined): CollectionUpdate<Item> {
    return { type: 'snapshot', items: this.within(scope) };
  }

  protected summarise(changes: Change[], scope: string | undefined): CollectionUpdate<Item> | undefined {
    const ids = new Set(changes.filter((change) => scope === undefined || change.scope === scope).map(({ id }) => id));
    const set: [string, Item][] = [];
    const removed: string[] = [];
    for (const id of ids) {
      const item = this.items.get(id);
      if (item === undefined) removed.push(id);
      else set.push([id, item]);
    }
    return ids.size > 0 ? { type: 'changes', set, removed } : undefined;
  }

  private within(scope: string | undefined): [string, Item][] {
    const all = [...this.items];
    return scope === undefined ? all : all.filter(([, item]) => this.scopeOf(item) === scope);
  }
}
