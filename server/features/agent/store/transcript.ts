import type { Channel, Database } from '../../../core/index.ts';
import type { Entry, TranscriptEvent } from '../../../protocol/agents/agents.ts';
import { KEPT_IMAGES } from '../limits.ts';

export type Draft<Each extends Entry = Entry> = Each extends unknown ? Omit<Each, 'seq' | 'at'> : never;

export interface Image {
  mimeType: string;
  data: string;
}

/** Streamed text is pushed this often, however fast it arrives. */
const FLUSH_MS = 40;

function entryOf({ seq, kind, text, data }: { seq: number; kind: string; text: string; data: string }): Entry {
  return { ...JSON.parse(data), seq, kind, text };
}

/** One conversation's entries, in order. An open entry is shown at once, and stored when it is saved. */
export class Transcript {
  private readonly unsaved = new Map<number, Entry>();
  private readonly unsent = new Map<Entry, number>();
  private timer: NodeJS.Timeout | undefined;

  private constructor(
    private readonly db: Database,
    private readonly events: Channel<TranscriptEvent>,
    private readonly agentId: string,
    public lastSeq: number,
  ) {}

  static async load(db: Database, events: Channel<TranscriptEvent>, agentId: string): Promise<Transcript> {
    const last = await db.transcriptEntry.findFirst({
      where: { agentId },
      orderBy: { seq: 'desc' },
      select: { seq: true },
    });
    return new Transcript(db, events, agentId, last?.seq ?? 0);
  }

  open<Each extends Draft>(draft: Each): Extract<Entry, { kind: Each['kind'] }> {
    const entry = { ...draft, seq: ++this.lastSeq, at: Date.now() } as Entry;
    this.show(entry);
    return entry as Extract<Entry, { kind: Each['kind'] }>;
  }

  async add<Each extends Draft>(draft: Each): Promise<Extract<Entry, { kind: Each['kind'] }>> {
    const entry = this.open(draft);
    await this.store(entry);
    return entry;
  }

  /** Adds text to an open entry. */
  extend(entry: Entry, text: string): void {
    if (!this.unsent.has(entry)) this.unsent.set(entry, entry.text.length);
    this.unsaved.set(entry.seq, entry);
    entry.text += text;
    this.timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  async save<Each extends Entry>(entry: Each, fields: Partial<Each> = {}): Promise<void> {
    this.show(Object.assign(entry, fields));
    await this.store(entry);
  }

  discard(entry: Entry): void {
    this.unsent.delete(entry);
    this.unsaved.delete(entry.seq);
    this.events.emit({ type: 'removed', seq: entry.seq }, this.agentId);
  }

  /** Takes back an entry that may have been stored. */
  async remove(entry: Entry): Promise<void> {
    this.discard(entry);
    await this.db.$executeRaw`DELETE FROM TranscriptEntry WHERE agentId = ${this.agentId} AND seq = ${entry.seq}`;
  }

  /** Up to `limit` entries before `before`, oldest first. */
  async page(limit: number, before = Number.MAX_SAFE_INTEGER): Promise<{ entries: Entry[]; hasEarlier: boolean }> {
    const open = [...this.unsaved.values()].filter(({ seq }) => seq < before);
    const where = { agentId: this.agentId, seq: { lt: Math.min(before, this.lastSeq + 1) } };
    const rows = await this.db.transcriptEntry.findMany({ where, orderBy: { seq: 'desc' }, take: limit + 1 });
    const bySeq = new Map([...rows.map(entryOf), ...open].map((entry) => [entry.seq, { ...entry }]));
    const entries = [...bySeq.values()].sort((a, b) => a.seq - b.seq);
    return { entries: entries.slice(-limit), hasEarlier: entries.length > limit };
  }

  /** The stored entries from `seq` on. */
  async from(seq: number): Promise<Entry[]> {
    const where = { agentId: this.agentId, seq: { gte: seq } };
    return (await this.db.transcriptEntry.findMany({ where, orderBy: { seq: 'asc' } })).map(entryOf);
  }

  async at(seq: number): Promise<Entry | undefined> {
    const row = await this.db.transcriptEntry.findUnique({ where: { agentId_seq: { agentId: this.agentId, seq } } });
    return row ? entryOf(row) : undefined;
  }

  async addImage({ mimeType, data }: Image): Promise<number> {
    const { agentId } = this;
    const select = { imageId: true };
    const { imageId } = await this.db.transcriptImage.create({ data: { agentId, mimeType, data }, select });
    const stale = await this.db.transcriptImage.findFirst({
      where: { agentId },
      orderBy: { imageId: 'desc' },
      skip: KEPT_IMAGES,
      select,
    });
    if (stale) await this.db.transcriptImage.deleteMany({ where: { agentId, imageId: { lte: stale.imageId } } });
    return imageId;
  }

  image(imageId: number): Promise<Image | null> {
    return this.db.transcriptImage.findFirst({
      where: { agentId: this.agentId, imageId },
      select: { mimeType: true, data: true },
    });
  }

  private show(entry: Entry): void {
    this.unsent.delete(entry);
    this.unsaved.set(entry.seq, entry);
    this.events.emit({ type: 'entry', entry: { ...entry } }, this.agentId);
  }

  private async store(entry: Entry): Promise<void> {
    const { seq, kind, text, ...rest } = entry;
    await this.db.$executeRaw`INSERT OR REPLACE INTO TranscriptEntry (agentId, seq, kind, text, data)
      VALUES (${this.agentId}, ${seq}, ${kind}, ${text}, ${JSON.stringify(rest)})`;
    this.unsaved.delete(seq);
  }

  private flush(): void {
    this.timer = undefined;
    for (const [{ seq, text }, offset] of this.unsent) {
      this.events.emit({ type: 'text', seq, offset, text: text.slice(offset) }, this.agentId);
    }
    this.unsent.clear();
  }
}
