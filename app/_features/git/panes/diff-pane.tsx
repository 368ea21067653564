import { type GitFile, type Hunk, INDEX, WORKING_TREE } from '@protocol/git/git.ts';
import { type LineRange, narrowHunks, offsetOf } from '@protocol/git/hunks.ts';
import { Check, ChevronDown, ChevronUp, FileText, Minus, Plus, Undo2 } from 'lucide-react';
import type { editor } from 'monaco-editor';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import { call, useItem } from '@/_client/index.ts';
import { offerUndo, SidesView, useLiveQuery } from '@/_features/checkpoint/index.ts';
import { openFile } from '@/_features/editor/index.tsx';
import type { PaneProps } from '@/_shell/index.ts';
import { Button, confirm, EmptyState, IconButton, Loading, Menu, ToolbarSeparator, tryTo } from '@/_ui/index.ts';
import { discardAll, stageAll, unstageAll } from '../actions/changes.ts';
import { showChange } from '../actions/open.ts';
import { hunksBetween } from '../hunks-between.ts';
import { HunkBars } from './hunk-bars.tsx';

interface Cursor {
  side: 'old' | 'new';
  /** Empty while nothing is selected. */
  ranges: LineRange[];
  line: number;
}

function cursorIn(code: editor.ICodeEditor, side: Cursor['side']): Cursor {
  const ranges = (code.getSelections() ?? [])
    .filter((selection) => !selection.isEmpty())
    .map(
      ({ startLineNumber, endLineNumber, endColumn }): LineRange => [
        startLineNumber,
        endLineNumber - (endColumn === 1 ? 1 : 0),
      ],
    );
  return { side, ranges, line: code.getPosition()?.lineNumber ?? 1 };
}

/** The selected lines or, with no selection, the hunk at the cursor. */
function chosenBy({ side, ranges, line }: Cursor, hunks: Hunk[]): Hunk[] {
  if (ranges.length > 0) return narrowHunks(hunks, side, ranges);
  const holdsCursor = (hunk: Hunk): boolean => {
    const offset = offsetOf(hunk[`${side}Start`], hunk[`${side}Lines`]);
    const count = hunk[`${side}Lines`];
    return count === 0 ? line === offset || line === offset + 1 : line > offset && line <= offset + count;
  };
  return hunks.filter(holdsCursor).slice(0, 1);
}

function FileChanges({
  projectId,
  file,
  isStaged,
  isVisible,
}: {
  projectId: string;
  file: GitFile;
  isStaged: boolean;
  isVisible: boolean;
}): ReactNode {
  const { path } = file;
  const oldPath = isStaged ? file.oldPath : undefined;
  const range = isStaged ? { from: 'HEAD', to: INDEX } : { from: INDEX, to: WORKING_TREE };
  const sides = useLiveQuery('git_read_sides', { projectId, path, oldPath, ...range }, { projectId, isVisible });
  const [diffEditor, setDiffEditor] = useState<editor.IStandaloneDiffEditor>();
  const [cursor, setCursor] = useState<Cursor>({ side: 'new', ranges: [], line: 1 });
  const { before, after, version } = sides.data ?? {};
  const hunks = useMemo(() => hunksBetween(before?.text ?? '', after?.text ?? '') ?? [], [before?.text, after?.text]);
  const onMount = useCallback((mounted: editor.IStandaloneDiffEditor) => {
    for (const [code, side] of [
      [mounted.getOriginalEditor(), 'old'],
      [mounted.getModifiedEditor(), 'new'],
    ] as const)
      code.onDidChangeCursorSelection(() => code.hasTextFocus() && setCursor(cursorIn(code, side)));
    setDiffEditor(mounted);
    return () => setDiffEditor(undefined);
  }, []);

  const verb = isStaged ? 'Unstage' : 'Stage';
  const move = (chosen: Hunk[]): unknown => {
    const choice = { projectId, path, version, hunks: chosen };
    return tryTo(
      `${verb.toLowerCase()} those lines`,
      isStaged ? call('git_unstage_hunks', { ...choice, oldPath }) : call('git_stage_hunks', choice),
    );
  };
  const discard = async (chosen: Hunk[]): Promise<void> => {
    const description = 'A checkpoint is taken first, so you can undo this.';
    if (!(await confirm({ title: 'Discard these lines?', description, confirmLabel: 'Discard', isDanger: true })))
      return;
    const done = await tryTo(
      'discard those lines',
      call('git_discard_hunks', { projectId, path, version, hunks: chosen }),
    );
    if (done) offerUndo('Discarded the lines', done.undoCheckpointId, done.paths);
  };
  const step = (direction: 'next' | 'previous'): void => {
    diffEditor?.getModifiedEditor().focus();
    diffEditor?.goToDiff(direction);
  };
  const chosen = chosenBy(cursor, hunks);
  const part = cursor.ranges.length > 0 ? 'lines' : 'hunk';
  const hasBothSides = before?.kind === 'text' && after?.kind === 'text';
  const isSplittable = diffEditor && !file.isRepository && (file.unstaged ?? file.staged) !== 'deleted';
  const discards = [
    isSplittable && { label: `Discard ${part}…`, disabled: chosen.length === 0, run: () => discard(chosen) },
    { label: 'Discard file…', run: () => discardAll(projectId, [path]) },
  ];

  return (
    <SidesView path={path} oldPath={oldPath} sides={sides} onMount={onMount}>
      {isSplittable && hasBothSides && (
        <HunkBars
          diffEditor={diffEditor}
          hunks={hunks}
          actions={[{ label: verb, run: move }, ...(isStaged ? [] : [{ label: 'Discard', run: discard }])]}
        />
      )}
      {isSplittable && (
        <Button size="sm" variant="ghost" disabled={chosen.length === 0} onClick={() => move(chosen)}>
          {verb} {part}
        </Button>
      )}
      <Button
        size="sm"
        variant="ghost"
        icon={isStaged ? Minus : Plus}
        onClick={() => (isStaged ? unstageAll : stageAll)(projectId, [path])}
      >
        {verb} file
      </Button>
      {!isStaged && !file.isRepository && (
        <Menu items={discards} align="end">
          <IconButton icon={Undo2} label="Discard" />
        </Menu>
      )}
      <ToolbarSeparator />
      <IconButton icon={ChevronUp} label="Previous change" disabled={!diffEditor} onClick={() => step('previous')} />
      <IconButton icon={ChevronDown} label="Next change" disabled={!diffEditor} onClick={() => step('next')} />
      <IconButton
        icon={FileText}
        label="Open file"
        disabled={after?.kind === 'absent' || file.isRepository}
        onClick={() => openFile(path, { line: cursor.line })}
      />
    </SidesView>
  );
}

export default function DiffPane({ pane, projectId: owner, isVisible }: PaneProps): ReactNode {
  const projectId = owner ?? '';
  const isStaged = pane.key.startsWith('staged:');
  const path = pane.key.slice(pane.key.indexOf(':') + 1);
  const file = useItem('gitFiles', `${projectId}/${path}`, projectId);
  const state = useItem('gitStates', projectId, projectId);
  if (file === undefined || !state) return <Loading />;
  if (file?.[isStaged ? 'staged' : 'unstaged']) return <FileChanges {...{ projectId, file, isStaged, isVisible }} />;
  const other = file && (file.conflict ? 'conflicts' : isStaged ? 'unstaged' : 'staged');
  return (
    <EmptyState icon={Check} title={`No ${isStaged ? 'staged' : 'unstaged'} changes`} description={path}>
      {other && (
        <Button onClick={() => showChange(other, path)}>
          Show {other === 'conflicts' ? 'its conflicts' : `${other} changes`}
        </Button>
      )}
    </EmptyState>
  );
}
