import { pathOfTab } from '@protocol/files/editor-tabs.ts';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import { afterPaint, type PaneProps } from '@/_shell/index.ts';
import { announceEditor, type CodeEditor, type TextModel } from '../monaco/api.ts';
import { useSettingsOptions } from '../monaco/options.ts';
import { returnEditor, setOptions, takeEditor } from '../monaco/pool.ts';
import type { Position } from '../open.ts';
import { autoSave } from '../sync/files.ts';
import { readSetting } from '../sync/model.ts';
import type { OpenFile } from '../sync/open-file.ts';
import { ConflictMarks, ReviewMarks } from './marks.tsx';
import { recallView, rememberView } from './view-state.ts';

interface CodeViewProps extends PaneProps {
  open: OpenFile;
  model: TextModel;
  editor: CodeEditor | undefined;
  onEditor(editor: CodeEditor | undefined): void;
}

/** How long the cursor rests before its place is remembered and told to the server. */
const REST_MS = 250;

/** Each request is met once, though a tab gets an editor anew whenever it comes back on screen. */
const revealed = new WeakSet<object>();

function goTo(editor: CodeEditor, model: TextModel, { line = 1, column = 1, length = 0 }: Position): void {
  const start = model.validatePosition({ lineNumber: line, column });
  const end = model.getPositionAt(model.getOffsetAt(start) + length);
  const range = {
    startLineNumber: start.lineNumber,
    startColumn: start.column,
    endLineNumber: end.lineNumber,
    endColumn: end.column,
  };
  editor.setSelection(range);
  editor.revealRangeInCenterIfOutsideViewport(range, 1);
}

/** Follows the user through an editor, until the returned function is called. */
function follow(editor: CodeEditor, model: TextModel, open: OpenFile, viewKey: string): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const remember = (): void => rememberView(viewKey, editor.saveViewState());
  const onRest = (): void => {
    remember();
    const selection = editor.getSelection();
    if (!selection || !editor.hasWidgetFocus()) return;
    open.reportFocus([model.getOffsetAt(selection.getStartPosition()), model.getOffsetAt(selection.getEndPosition())]);
  };
  const onMove = (): void => {
    clearTimeout(timer);
    timer = setTimeout(onRest, REST_MS);
  };
  const onLeave = (): void => {
    const { isSettled, state } = open.view.getState();
    if (readSetting('editor.autoSave') === 'onFocusChange' && (state?.isDirty || !isSettled)) void autoSave(open);
  };
  const listeners = [
    editor.onDidChangeCursorSelection(onMove),
    editor.onDidScrollChange(onMove),
    editor.onDidFocusEditorText(onMove),
    editor.onDidBlurEditorWidget(onLeave),
  ];
  addEventListener('pagehide', remember);
  return () => {
    clearTimeout(timer);
    removeEventListener('pagehide', remember);
    for (const listener of listeners) listener.dispose();
    remember();
    onLeave();
  };
}

export function CodeView({
  pane,
  isVisible,
  isActive,
  reveal,
  focusRequest,
  open,
  model,
  editor,
  onEditor,
}: CodeViewProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const settings = useSettingsOptions();
  const state = useStore(open.view, (view) => view.state);
  const ruler = useStore(open.view, (view) => view.indentation?.maxLineLength);
  const readOnly = Boolean(state?.isReadOnly && !state.isDirty);
  const copy = pane.key.slice(pathOfTab(pane.key).length);
  const options = useMemo(
    () => ({ ...settings, readOnly, rulers: ruler ? [ruler] : [], ariaLabel: `Text of ${open.file.path}` }),
    [settings, readOnly, ruler, open],
  );
  const configure = useEffectEvent((taken: CodeEditor) => setOptions(taken, options));

  useLayoutEffect(() => {
    if (!isVisible || !host.current || model.isDisposed()) return;
    const taken = takeEditor(open.monaco, host.current);
    const viewKey = `${open.file.projectId}/${open.file.path}${copy}`;
    // Options are cheaper to set while there is no view to redraw.
    configure(taken);
    taken.setModel(model);
    taken.restoreViewState(recallView(viewKey) ?? recallView(`${open.file.projectId}/${open.file.path}`));
    const unfollow = follow(taken, model, open, viewKey);
    let withdraw: (() => void) | undefined;
    const cancel = afterPaint(() => {
      withdraw = announceEditor({ monaco: open.monaco, editor: taken, ...open.file });
    });
    onEditor(taken);
    return () => {
      onEditor(undefined);
      unfollow();
      cancel();
      returnEditor(taken, withdraw);
    };
  }, [isVisible, open, model, copy, onEditor]);

  useLayoutEffect(() => {
    if (editor) setOptions(editor, options);
  }, [editor, options]);

  useLayoutEffect(() => {
    if (editor?.getModel() !== model) return;
    if (reveal && !revealed.has(reveal)) {
      revealed.add(reveal);
      goTo(editor, model, reveal);
    }
    if (focusRequest !== 0 && isActive) editor.focus();
  }, [editor, model, reveal, focusRequest, isActive]);

  useLayoutEffect(() => {
    // Monaco would else wait for the next frame.
    if (editor?.getModel() === model) editor.render();
  }, [editor, model]);

  useEffect(() => {
    if (isActive) open.reportFocus(undefined);
  }, [isActive, open]);

  const isShown = editor?.getModel() === model;
  return (
    <div ref={host} className="relative min-w-0 flex-1">
      {isShown && state?.hasConflicts && <ConflictMarks editor={editor} model={model} file={open.file} />}
      {isShown && state?.review && <ReviewMarks editor={editor} file={open.file} hunks={state.review.hunks} />}
    </div>
  );
}
