import { CONFLICT_START } from '@protocol/files/editor-conflicts.ts';
import { ArrowDown, CloudOff, Lock, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Banner, Button, IconButton } from '@/_ui/index.ts';
import { resolveConflict, review, save } from '../actions.ts';
import type { CodeEditor } from '../monaco/api.ts';
import type { OpenFile } from '../sync/open-file.ts';

/** Moves to the first of `lines` after the cursor, or else to the first. */
function goToNext(editor: CodeEditor | undefined, lines: number[]): void {
  const cursor = editor?.getPosition()?.lineNumber ?? 0;
  const lineNumber = lines.find((line) => line > cursor) ?? lines[0] ?? 1;
  editor?.setPosition({ lineNumber, column: 1 });
  editor?.revealLineInCenter(lineNumber);
  editor?.focus();
}

/** What the user must know, or decide, about a file. */
export function Banners({ open, editor }: { open: OpenFile; editor: CodeEditor | undefined }): ReactNode {
  const { file } = open;
  const state = useStore(open.view, (view) => view.state);
  const failure = useStore(open.view, (view) => view.failure);
  const isWaiting = useStore(open.view, (view) => view.isOffline && !view.isSettled);
  if (!state) return null;
  const hunks = state.review?.hunks ?? [];
  const conflictLines = (): number[] =>
    editor
      ?.getModel()
      ?.getLinesContent()
      .flatMap((line, index) => (line === CONFLICT_START ? [index + 1] : [])) ?? [];
  const isMissing = state.onDisk === 'missing' || failure?.reason === 'missing';
  return (
    <>
      {failure && !isMissing && <Banner tone="danger">{failure.message} What you type is kept in this browser.</Banner>}
      {isWaiting && (
        <Banner tone="neutral" icon={CloudOff}>
          You are offline. What you type is kept in this browser, and merged when the connection is back.
        </Banner>
      )}
      {state.hasConflicts && (
        <Banner
          tone="warning"
          actions={
            <>
              <IconButton icon={ArrowDown} label="Next conflict" onClick={() => goToNext(editor, conflictLines())} />
              <Button size="sm" onClick={() => resolveConflict(file, 'mine')}>
                Keep all mine
              </Button>
              <Button size="sm" onClick={() => resolveConflict(file, 'theirs')}>
                Take all theirs
              </Button>
            </>
          }
        >
          This file changed elsewhere, in lines that you changed too. Both versions are below: choose before you save.
        </Banner>
      )}
      {state.review && !state.hasConflicts && (
        <Banner
          icon={Sparkles}
          actions={
            <>
              <IconButton
                icon={ArrowDown}
                label="Next edit"
                onClick={() =>
                  goToNext(
                    editor,
                    hunks.map(({ line }) => line),
                  )
                }
              />
              <Button size="sm" onClick={() => review(file, 'undo')}>
                Undo all
              </Button>
              <Button size="sm" variant="primary" onClick={() => review(file, 'keep')}>
                Keep all
              </Button>
            </>
          }
        >
          {state.review.callerName} made {hunks.length === 1 ? 'an edit' : `${hunks.length} edits`} to this file.
        </Banner>
      )}
      {isMissing && (
        <Banner
          tone="warning"
          actions={
            !failure && (
              <Button size="sm" onClick={() => save(file)}>
                Save it again
              </Button>
            )
          }
        >
          This file was deleted on disk.
        </Banner>
      )}
      {state.onDisk === 'unreadable' && (
        <Banner tone="warning">On disk this is now binary, too large or a folder. This is its last text.</Banner>
      )}
      {state.isReadOnly && !isMissing && (
        <Banner tone="neutral" icon={Lock}>
          This file is read-only.
        </Banner>
      )}
    </>
  );
}
