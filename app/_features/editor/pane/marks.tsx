import type { ReviewHunk } from '@protocol/files/editor.ts';
import { type Conflict, findConflicts } from '@protocol/files/editor-conflicts.ts';
import type { editor as Api } from 'monaco-editor';
import { type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { resolveConflict, review } from '../actions.ts';
import type { CodeEditor, ProjectFile, TextModel } from '../monaco/api.ts';

const ACTIONS_HEIGHT = 22;
/** More than this would make typing slow. The banner still acts on all. */
const MAX_MARKED = 200;
const MAX_REMOVED_LINES = 200;

/** Room between two lines of an editor. */
function Zone({
  editor,
  line,
  extraLines = 0,
  children,
}: {
  editor: CodeEditor;
  line: number;
  extraLines?: number;
  children: ReactNode;
}): ReactNode {
  const [domNode] = useState(() => document.createElement('div'));
  const { fontFamily, fontSize } = editor.getRawOptions();
  useLayoutEffect(() => {
    let id = '';
    domNode.style.zIndex = '10';
    const heightInPx = ACTIONS_HEIGHT + extraLines * editor.getLineHeightForPosition({ lineNumber: 1, column: 1 });
    editor.changeViewZones((zones) => {
      id = zones.addZone({ afterLineNumber: line - 1, heightInPx, domNode });
    });
    return () => editor.changeViewZones((zones) => zones.removeZone(id));
  }, [editor, line, extraLines, domNode]);
  return createPortal(
    <div className="flex h-full flex-col" style={{ fontFamily, fontSize, lineHeight: 1.55 }}>
      {children}
    </div>,
    domNode,
  );
}

/** Monaco hides zones from the keyboard and from screen readers, which have the banner and the palette. */
function Actions({ actions }: { actions: Record<string, () => unknown> }): ReactNode {
  return (
    <div className="flex shrink-0 items-center gap-1 font-sans text-sm" style={{ height: ACTIONS_HEIGHT }}>
      {Object.entries(actions).map(([label, run]) => (
        <button
          key={label}
          type="button"
          tabIndex={-1}
          onClick={run}
          className="h-4.5 rounded-sm bg-hover px-1.5 font-medium text-accent-text hover:bg-pressed"
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function shade(first: number, last: number, options: Api.IModelDecorationOptions): Api.IModelDeltaDecoration[] {
  const range = { startLineNumber: first, startColumn: 1, endLineNumber: last, endColumn: Number.MAX_SAFE_INTEGER };
  return last < first ? [] : [{ range, options: { isWholeLine: true, ...options } }];
}

function decorate(editor: CodeEditor, decorations: Api.IModelDeltaDecoration[]): () => void {
  const collection = editor.createDecorationsCollection(decorations);
  return () => collection.clear();
}

export function ReviewMarks({
  editor,
  file,
  hunks,
}: {
  editor: CodeEditor;
  file: ProjectFile;
  hunks: ReviewHunk[];
}): ReactNode {
  useLayoutEffect(
    () =>
      decorate(
        editor,
        hunks.flatMap(({ line, added }) => shade(line, line + added - 1, { className: 'berth-line-added' })),
      ),
    [editor, hunks],
  );
  const tabSize = editor.getModel()?.getOptions().tabSize;
  return hunks.slice(0, MAX_MARKED).map(({ line, removed }) => {
    const rest = removed.length - MAX_REMOVED_LINES;
    const shown = rest > 0 ? [...removed.slice(0, MAX_REMOVED_LINES), `… and ${rest} more lines`] : removed;
    return (
      <Zone key={line} editor={editor} line={line} extraLines={shown.length}>
        <Actions actions={{ Keep: () => review(file, 'keep', line), Undo: () => review(file, 'undo', line) }} />
        <div
          data-removed
          className="flex-1 overflow-hidden whitespace-pre bg-removed text-muted [font-variant-ligatures:none]"
          style={{ tabSize }}
        >
          {shown.join('\n')}
        </div>
      </Zone>
    );
  });
}

export function ConflictMarks({
  editor,
  model,
  file,
}: {
  editor: CodeEditor;
  model: TextModel;
  file: ProjectFile;
}): ReactNode {
  const [conflicts, setConflicts] = useState<Conflict[]>([]);
  useEffect(() => {
    const find = (): void => setConflicts(findConflicts(model.getLinesContent()).slice(0, MAX_MARKED));
    const listener = model.onDidChangeContent(find);
    find();
    return () => listener.dispose();
  }, [model]);
  useLayoutEffect(() => {
    const marker = { className: 'berth-line-marker', inlineClassName: 'berth-marker-text' };
    const shades = conflicts.flatMap(({ start, middle, end }) => [
      ...[start, middle, end].flatMap((index) => shade(index + 1, index + 1, marker)),
      ...shade(start + 2, middle, { className: 'berth-line-mine' }),
      ...shade(middle + 2, end, { className: 'berth-line-added' }),
    ]);
    return decorate(editor, shades);
  }, [editor, conflicts]);
  return conflicts.map(({ start }) => (
    <Zone key={start} editor={editor} line={start + 1}>
      <Actions
        actions={{
          'Keep mine': () => resolveConflict(file, 'mine', start + 1),
          'Take theirs': () => resolveConflict(file, 'theirs', start + 1),
          'Keep both': () => resolveConflict(file, 'both', start + 1),
        }}
      />
    </Zone>
  ));
}
