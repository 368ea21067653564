import { ChangeSet } from '@codemirror/state';
import { applyEdits, type TextEdit, type UnconfirmedEdits } from '@protocol/files/editor.ts';

function toChanges(edits: readonly TextEdit[], length: number): ChangeSet {
  return ChangeSet.of(
    edits.map(([from, to, insert]) => ({ from, to, insert })),
    length,
    '\n',
  );
}

function toEdits(changes: ChangeSet | undefined): TextEdit[] {
  const edits: TextEdit[] = [];
  changes?.iterChanges((from, to, _, __, inserted) => void edits.push([from, to, inserted.toString()]));
  return edits;
}

/**
 * A window's copy of a text that the server owns. The window's text is the confirmed one, then `sent`, then `unsent`. One
 * change is on its way at a time, and the server takes it only if nothing came between.
 */
export class Replica {
  private sent: ChangeSet | undefined;
  private unsent: ChangeSet;
  /** Confirmed changes that `folded` lacks. Applying one copies the whole text, so that waits until it is needed. */
  private unfolded: ChangeSet;

  constructor(private folded: string) {
    this.unsent = this.unfolded = ChangeSet.empty(folded.length);
  }

  get confirmedText(): string {
    this.folded = applyEdits(this.folded, toEdits(this.unfolded));
    this.unfolded = ChangeSet.empty(this.folded.length);
    return this.folded;
  }

  get confirmedLength(): number {
    return this.unfolded.newLength;
  }

  get isSettled(): boolean {
    return (this.sent?.empty ?? true) && this.unsent.empty;
  }

  get unconfirmed(): UnconfirmedEdits | undefined {
    return this.isSettled
      ? undefined
      : { base: this.confirmedText, sent: toEdits(this.sent), unsent: toEdits(this.unsent) };
  }

  type(edits: readonly TextEdit[]): void {
    this.unsent = this.unsent.compose(toChanges(edits, this.unsent.newLength));
  }

  /** The next change to send, if there is one and none is on its way. */
  next(): TextEdit[] | undefined {
    if (this.sent || this.unsent.empty) return undefined;
    this.sendAll();
    return toEdits(this.sent);
  }

  /** Counts all that was typed as on its way. */
  sendAll(): void {
    this.sent = this.sent?.compose(this.unsent) ?? this.unsent;
    this.unsent = ChangeSet.empty(this.sent.newLength);
  }

  accept(): void {
    if (this.sent) this.unfolded = this.unfolded.compose(this.sent);
    this.sent = undefined;
  }

  /** Takes a change made elsewhere, and returns it as edits to the window's text. What was on its way will be refused. */
  receive(edits: readonly TextEdit[]): TextEdit[] {
    const remote = toChanges(edits, this.confirmedLength);
    const local = this.sent?.compose(this.unsent) ?? this.unsent;
    this.unfolded = this.unfolded.compose(remote);
    this.sent &&= ChangeSet.empty(this.confirmedLength);
    this.unsent = local.map(remote);
    return toEdits(remote.map(local, true));
  }
}
