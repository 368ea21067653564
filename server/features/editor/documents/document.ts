import { isDeepStrictEqual } from 'node:util';
import { Emitter } from '../../../core/index.ts';
import {
  applyEdits,
  type DocumentState,
  MAX_TEXT_BYTES,
  type TextEdit,
  type UnconfirmedEdits,
} from '../../../protocol/files/editor.ts';
import { hasConflictMarkers, resolveConflicts } from '../../../protocol/files/editor-conflicts.ts';
import { tooLarge } from '../disk/errors.ts';
import type { DiskFile, FileRef } from '../disk/reader.ts';
import { editsBetween } from '../text/diff.ts';
import { lineEndingOf, toLf } from '../text/line-endings.ts';
import { merge, preferMine, withMarkers } from '../text/merge.ts';
import type { Draft, DraftStore } from './draft-store.ts';
import { type Review, reviewHunks } from './reviews.ts';

type DiskState = Pick<DocumentState, 'onDisk' | 'isReadOnly' | 'encoding' | 'eol'> & { version: string | null };

/** Twice the limit on a file: text that is too long to save is still kept, so that the user can shorten it. */
const MAX_DRAFT_LENGTH = 2 * MAX_TEXT_BYTES;

/** A file that is open or has unsaved text. Its text has LF endings. Whoever changes it holds the file's lock. */
export class Document {
  revision = 0;
  /** `origin` is the viewer whose typing it was. */
  readonly changed = new Emitter<{ edits: TextEdit[]; origin: unknown }>();
  readonly stateChanged = new Emitter<DocumentState>();
  readonly moved = new Emitter<void>();
  review: Review | null = null;
  private disk: DiskState = { onDisk: 'missing', isReadOnly: false, encoding: 'utf-8', eol: 'lf', version: null };
  private announced: DocumentState | undefined;

  constructor(
    public ref: FileRef,
    private draft: Draft,
    private readonly store: DraftStore,
  ) {}

  get text(): string {
    return this.draft.text;
  }

  get savedText(): string {
    return this.draft.baseText;
  }

  /** The version on disk that the text has been merged with. */
  get version(): string | null {
    return this.disk.version;
  }

  get isDirty(): boolean {
    return this.draft.text !== this.draft.baseText;
  }

  get state(): DocumentState {
    const { version: _, ...disk } = this.disk;
    const hunks = this.review ? reviewHunks(this.review, this.text) : [];
    return {
      ...disk,
      isDirty: this.isDirty,
      hasConflicts: this.draft.conflictBase !== null,
      hasFinalNewline: this.text.endsWith('\n'),
      review: this.review && hunks.length > 0 ? { callerName: this.review.callerName, hunks } : null,
    };
  }

  edit(edits: TextEdit[], origin?: unknown): Promise<void> {
    return this.become({ ...this.draft, text: applyEdits(this.text, edits) }, edits, origin);
  }

  setText(text: string): Promise<void> {
    return this.edit(editsBetween(this.text, text));
  }

  /** Takes in the file as it now is. `basedOn` is the unsaved text that it was made from, if it was. */
  async followDisk(file: DiskFile | undefined | 'unreadable', basedOn?: string): Promise<void> {
    if (file === 'unreadable' || !file?.decoded) {
      // The text stays: a checkout or a build often removes a file and then puts it back.
      this.disk = {
        ...this.disk,
        onDisk: file ? 'unreadable' : 'missing',
        version: (file !== 'unreadable' && file?.version) || null,
      };
      return this.announce();
    }
    const { text: raw, encoding } = file.decoded;
    const baseText = toLf(raw);
    const { conflictBase } = this.draft;
    if (baseText !== this.savedText || basedOn !== undefined) {
      // While a choice is open the merge starts over, so that the user chooses between their text and the newest.
      const isOpen = conflictBase !== null && basedOn === undefined;
      const base = basedOn ?? conflictBase ?? this.savedText;
      const mine = isOpen ? resolveConflicts(this.text, 'mine', ({ source }) => source === 'disk') : this.text;
      const { text, isClean } = merge(base, mine, baseText, withMarkers('disk'));
      await this.become({ baseText, text, conflictBase: isClean && !isOpen ? null : base });
    }
    this.disk = {
      onDisk: 'text',
      isReadOnly: file.isReadOnly,
      encoding,
      eol: lineEndingOf(raw),
      version: file.version,
    };
    this.announce();
  }

  /** Merges in what a window typed while it was cut off, and returns that window's text. */
  async recover({ base, sent, unsent }: UnconfirmedEdits): Promise<string> {
    const withSent = applyEdits(base, sent);
    const typed = applyEdits(withSent, unsent);
    const resent = merge(base, withSent, this.text, preferMine);
    const start = resent.isClean && resent.text === this.text ? withSent : base;
    const { text, isClean } = merge(start, typed, this.text, withMarkers(this.isDirty ? 'window' : 'disk'));
    const conflictBase = this.draft.conflictBase ?? (isClean ? null : this.isDirty ? this.savedText : start);
    if (text !== this.text) await this.become({ ...this.draft, text, conflictBase });
    return typed;
  }

  /** The draft is stored under the new path before the old one goes. */
  async moveTo(ref: FileRef): Promise<void> {
    if (this.isDirty) await this.store.write(ref, this.draft);
    await this.store.remove(this.ref);
    this.ref = ref;
    this.moved.emit();
  }

  announce(): void {
    const { state } = this;
    if (isDeepStrictEqual(state, this.announced)) return;
    this.announced = state;
    this.stateChanged.emit(state);
  }

  /** Nobody hears of a change before it is stored. */
  private async become(next: Draft, typed?: TextEdit[], origin?: unknown): Promise<void> {
    if (next.text.length > MAX_DRAFT_LENGTH) throw tooLarge(this.ref.path, next.text.length);
    const isClean = next.text === next.baseText;
    const isSettled = next.conflictBase !== null && (isClean || !hasConflictMarkers(next.text));
    const draft = isSettled ? { ...next, conflictBase: null } : next;
    if (isClean) await this.store.remove(this.ref);
    else await this.store.write(this.ref, draft, isSettled ? undefined : typed);
    const edits = typed ?? editsBetween(this.text, draft.text);
    this.draft = draft;
    if (edits.length > 0) {
      this.revision++;
      this.changed.emit({ edits, origin });
    }
    if (typed) this.announce();
  }
}
