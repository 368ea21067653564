import type { Sides } from '@protocol/files/versions.ts';
import { type Hunk, INDEX } from '@protocol/git/git.ts';
import { oldLineOf } from '@protocol/git/hunks.ts';
import type { editor } from 'monaco-editor';
import { call, readCollection, watchCollection } from '@/_client/index.ts';
import type { EditorContext } from '@/_features/editor/index.tsx';
import { showChange, showCommit } from '../actions/open.ts';
import { hunksBetween } from '../hunks-between.ts';
import { useBlamed } from '../preferences.ts';
import { readRepository } from '../state.ts';
import { type Blame, blameCell, blameNote, changeMark } from './decorations.ts';

const TYPING_PAUSE_MS = 150;
const MAX_BLAMED_LINES = 20_000;

/** Change marks and blame for one editor. They follow its text as it is typed, saved or not. */
class Annotations {
  private readonly marks: editor.IEditorDecorationsCollection;
  private readonly note: editor.IEditorDecorationsCollection;
  private readonly column: editor.IEditorDecorationsCollection;
  /** What the last commit and the index were when `sides` was read. */
  private stamp: string | undefined;
  private sides: Sides | undefined;
  private blame: Blame[] | 'loading' | undefined;
  private sinceCommit: Hunk[] | undefined;
  private reading = new AbortController();

  constructor(private readonly attached: EditorContext) {
    this.marks = attached.editor.createDecorationsCollection();
    this.note = attached.editor.createDecorationsCollection();
    this.column = attached.editor.createDecorationsCollection();
  }

  async follow(): Promise<void> {
    const { projectId, path } = this.attached;
    const repository = readRepository(projectId);
    const file = readCollection('gitFiles', projectId)?.get(`${projectId}/${path}`);
    const stamp = repository && `${repository.commit} ${file?.staged && repository.indexWrittenAt} ${file?.conflict}`;
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.reading.abort();
    this.reading = new AbortController();
    const { signal } = this.reading;
    // Marks are a convenience: where git cannot read the file, there are simply none.
    const sides = stamp
      ? await call('git_read_sides', { projectId, path, from: 'HEAD', to: INDEX }, { signal }).catch(() => undefined)
      : undefined;
    if (signal.aborted) return;
    this.sides = sides;
    this.blame = undefined;
    this.compare();
  }

  compare(): void {
    const text = this.attached.editor.getValue();
    const { before, after } = this.sides ?? {};
    const sinceIndex = after?.kind === 'text' ? hunksBetween(after.text, text) : undefined;
    this.sinceCommit =
      before?.kind !== 'text' ? undefined : before.text === after?.text ? sinceIndex : hunksBetween(before.text, text);
    this.marks.set(sinceIndex?.map(changeMark) ?? []);
    this.drawColumn();
    this.drawNote();
  }

  /** Until the next comparison, no line's origin is known. */
  noteTyping(): void {
    this.sinceCommit = undefined;
    this.note.clear();
  }

  drawNote(): void {
    const { editor: code } = this.attached;
    const line = code.getPosition()?.lineNumber ?? 1;
    const isWanted =
      code.hasTextFocus() && !this.showsColumn && readCollection('settings')?.get('git.inlineBlame')?.value;
    const blame = isWanted ? this.blameAt(line) : undefined;
    this.note.set(blame ? [blameNote(line, code.getModel()?.getLineMaxColumn(line) ?? 1, blame)] : []);
  }

  drawColumn(): void {
    const count = this.showsColumn
      ? Math.min(MAX_BLAMED_LINES, this.attached.editor.getModel()?.getLineCount() ?? 0)
      : 0;
    const blames = Array.from({ length: count }, (_, index) => this.blameAt(index + 1));
    // What follows the final newline is no line to git.
    if (count > 1 && this.attached.editor.getModel()?.getLineLength(count) === 0)
      blames[count - 1] ??= blames[count - 2];
    if (this.blame !== 'loading')
      this.column.set(
        blames.map((blame, index) => blameCell(index + 1, blame, index === 0 || blame !== blames[index - 1])),
      );
  }

  click({ target: { element, position } }: editor.IEditorMouseEvent): void {
    const { path } = this.attached;
    if (element?.classList.contains('git-mark')) showChange('unstaged', path);
    const blame =
      element?.classList.contains('git-blame-column') && position ? this.blameAt(position.lineNumber) : undefined;
    if (blame?.commit) showCommit(blame.commit, blame.subject, { path });
  }

  dispose(): void {
    this.reading.abort();
    for (const decorations of [this.marks, this.note, this.column]) decorations.clear();
  }

  private get showsColumn(): boolean {
    return useBlamed.getState()[`${this.attached.projectId}/${this.attached.path}`] === true;
  }

  private blameAt(line: number): Blame | undefined {
    const committedLine = this.sinceCommit && oldLineOf(this.sinceCommit, line);
    if (!committedLine) return undefined;
    if (this.blame === undefined) void this.loadBlame();
    if (!Array.isArray(this.blame)) return undefined;
    return this.blame.find(({ startLine, endLine }) => startLine <= committedLine && committedLine <= endLine);
  }

  private async loadBlame(): Promise<void> {
    const { projectId, path } = this.attached;
    const { signal } = this.reading;
    this.blame = 'loading';
    const answer = await call('git_blame', { projectId, path, ref: 'HEAD' }, { signal }).catch(() => undefined);
    if (signal.aborted) return;
    this.blame = answer?.ranges ?? [];
    this.drawColumn();
    this.drawNote();
  }
}

export function annotate(attached: EditorContext): () => void {
  const { editor: code, projectId } = attached;
  const annotations = new Annotations(attached);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listeners = [
    code.onDidChangeModelContent(() => {
      annotations.noteTyping();
      clearTimeout(timer);
      timer = setTimeout(() => annotations.compare(), TYPING_PAUSE_MS);
    }),
    code.onDidChangeCursorPosition(() => annotations.drawNote()),
    code.onDidFocusEditorText(() => annotations.drawNote()),
    code.onMouseUp((event) => annotations.click(event)),
  ];
  const stops = [
    watchCollection('gitStates', projectId, () => annotations.follow()),
    watchCollection('gitFiles', projectId, () => annotations.follow()),
    useBlamed.subscribe(() => annotations.compare()),
  ];
  void annotations.follow();
  return () => {
    clearTimeout(timer);
    for (const listener of listeners) listener.dispose();
    for (const stop of stops) stop();
    annotations.dispose();
  };
}
