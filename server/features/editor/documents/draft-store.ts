import { Collection, type Database, newId } from '../../../core/index.ts';
import { applyEdits, type DraftSummary, spanningEdit, type TextEdit } from '../../../protocol/files/editor.ts';

export interface Draft {
  /** The file's text when it was last seen on disk. */
  baseText: string;
  text: string;
  /** While conflicts wait for a choice: the text that the clashing changes started from. */
  conflictBase: string | null;
}

interface FileKey {
  projectId: string;
  path: string;
}

/** A draft is written afresh after this many changes, which bounds the time that loading it takes. */
const MAX_CHANGES = 500;
/** Replaying a change copies the whole text, so a long text is written afresh sooner. */
const MAX_REPLAYED_CHARACTERS = 1e9;

export const keyOf = ({ projectId, path }: FileKey): string => `${projectId}/${path}`;

/** Unsaved text in the database. A keystroke adds one small row, however long the file. Nothing here is ever pruned. */
export class DraftStore {
  readonly all = new Collection<DraftSummary>({ scopeOf: (draft) => draft.projectId });
  private readonly written = new Map<string, { draftId: string; changes: number }>();

  constructor(private readonly db: Database) {}

  async load(): Promise<void> {
    const select = { projectId: true, path: true, conflictBase: true };
    for (const row of await this.db.draft.findMany({ select })) this.publish(row, row.conflictBase);
  }

  has(file: FileKey): boolean {
    return this.all.get(keyOf(file)) !== undefined;
  }

  async read({ projectId, path }: FileKey): Promise<Draft | undefined> {
    if (!this.has({ projectId, path })) return undefined;
    const include = { changes: { orderBy: { id: 'asc' } } } as const;
    const row = await this.db.draft.findUnique({ where: { projectId_path: { projectId, path } }, include });
    if (!row) return undefined;
    const text = row.changes.reduce((sofar, { edits }) => applyEdits(sofar, JSON.parse(edits)), row.baseText);
    return { baseText: row.baseText, text, conflictBase: row.conflictBase };
  }

  /** `edits` says that only the text differs from the draft last stored, and how. */
  async write(file: FileKey, { baseText, text, conflictBase }: Draft, edits?: readonly TextEdit[]): Promise<void> {
    const { projectId, path } = file;
    const written = this.written.get(keyOf(file));
    if (edits && written && written.changes < Math.min(MAX_CHANGES, MAX_REPLAYED_CHARACTERS / text.length)) {
      await this.db.draftChange.createMany({ data: { draftId: written.draftId, edits: JSON.stringify(edits) } });
      written.changes++;
      return;
    }
    const draftId = newId('draft');
    await this.db.$transaction([
      this.db.draft.deleteMany({ where: { projectId, path } }),
      this.db.draft.createMany({ data: { draftId, projectId, path, baseText, conflictBase } }),
      this.db.draftChange.createMany({ data: { draftId, edits: JSON.stringify([spanningEdit(baseText, text)]) } }),
    ]);
    this.written.set(keyOf(file), { draftId, changes: 1 });
    this.publish(file, conflictBase);
  }

  async remove({ projectId, path }: FileKey): Promise<void> {
    const key = keyOf({ projectId, path });
    if (!this.all.get(key)) return;
    await this.db.draft.deleteMany({ where: { projectId, path } });
    this.written.delete(key);
    this.all.delete(key);
  }

  private publish({ projectId, path }: FileKey, conflictBase: string | null): void {
    this.all.set(keyOf({ projectId, path }), { projectId, path, hasConflicts: conflictBase !== null });
  }
}
