import { Collection } from '../../../core/index.ts';

const MAX_ENTRIES_PER_TAB = 1000;

let lastId = 0;

/** The id of the latest entry of any log. Entries with a greater one came later. */
export function logPosition(): number {
  return lastId;
}

/** The latest entries of each tab. They are pushed to the UI only while a drawer shows them. */
export class BoundedLog<Entry extends { id: number; tabId: string }> {
  readonly topic = new Collection<Entry>({
    scopeOf: (entry) => entry.tabId,
    onSubscribe: (tabId) => this.watch(tabId ?? ''),
  });
  private readonly byTab = new Map<string, Map<number, Entry>>();
  private readonly watchers = new Map<string, number>();

  constructor(private readonly onDrop: (id: number) => void = () => {}) {}

  entries(tabId: string, after = 0): Entry[] {
    return [...(this.byTab.get(tabId)?.values() ?? [])].filter(({ id }) => id > after);
  }

  get(tabId: string, id: number): Entry | undefined {
    return this.byTab.get(tabId)?.get(id);
  }

  add(fields: Omit<Entry, 'id'>): Entry {
    const entry = { ...fields, id: ++lastId } as Entry;
    const entries = this.byTab.get(entry.tabId) ?? new Map<number, Entry>();
    this.byTab.set(entry.tabId, entries);
    this.put(entries, entry);
    if (entries.size > MAX_ENTRIES_PER_TAB) this.drop(entries, entries.keys().next().value ?? 0);
    return entry;
  }

  update(tabId: string, id: number, fields: Partial<Entry>): Entry | undefined {
    const entries = this.byTab.get(tabId);
    const entry = entries?.get(id);
    if (entries && entry) this.put(entries, { ...entry, ...fields });
    return entries?.get(id);
  }

  clear(tabId: string): void {
    const entries = this.byTab.get(tabId);
    if (entries) for (const id of entries.keys()) this.drop(entries, id);
    this.byTab.delete(tabId);
  }

  private put(entries: Map<number, Entry>, entry: Entry): void {
    entries.set(entry.id, entry);
    if (this.watchers.has(entry.tabId)) this.topic.set(String(entry.id), entry);
  }

  private drop(entries: Map<number, Entry>, id: number): void {
    entries.delete(id);
    this.topic.delete(String(id));
    this.onDrop(id);
  }

  private watch(tabId: string): () => void {
    this.watchers.set(tabId, (this.watchers.get(tabId) ?? 0) + 1);
    this.topic.replace(new Map(this.entries(tabId).map((entry) => [String(entry.id), entry])), tabId);
    return () => {
      const left = (this.watchers.get(tabId) ?? 1) - 1;
      if (left > 0) this.watchers.set(tabId, left);
      else this.watchers.delete(tabId);
    };
  }
}
