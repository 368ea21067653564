import type { ToolOutput } from '@api';
import type { Hunk } from '@protocol/git/git.ts';
import type { editor, IRange } from 'monaco-editor';
import { formatRelativeTime } from '@/_ui/index.ts';
import './marks.css';

export type Blame = ToolOutput<'git_blame'>['ranges'][number];
type Decoration = editor.IModelDeltaDecoration;

const COLUMN_WIDTH = 44;
/** Monaco's `InjectedTextCursorStops.None`: the cursor skips the note. */
const NO_CURSOR_STOPS = 3;

function at(line: number, column = 1, endLine = line): IRange {
  return { startLineNumber: line, startColumn: column, endLineNumber: endLine, endColumn: column };
}

export function changeMark({ oldLines, newStart, newLines }: Hunk): Decoration {
  const kind =
    newLines === 0 ? `git-deleted${newStart > 0 ? ' git-below' : ''}` : oldLines === 0 ? 'git-added' : 'git-modified';
  const line = Math.max(1, newStart);
  return {
    range: at(line, 1, line + Math.max(1, newLines) - 1),
    options: {
      isWholeLine: true,
      linesDecorationsClassName: `git-mark ${kind}`,
      linesDecorationsTooltip: 'Show changes',
    },
  };
}

/** Who last changed a line, at its end. */
export function blameNote(line: number, endColumn: number, { author, authoredAt, subject }: Blame): Decoration {
  const content = `    ${author}, ${formatRelativeTime(authoredAt)} · ${subject}`.slice(0, 100);
  return {
    range: at(line, endColumn),
    options: {
      showIfCollapsed: true,
      after: {
        content,
        inlineClassName: 'git-blame git-blame-note',
        inlineClassNameAffectsLetterSpacing: true,
        cursorStops: NO_CURSOR_STOPS,
      },
    },
  };
}

/** A cell of the blame column. Only the first line of each run is labelled. */
export function blameCell(line: number, blame: Blame | undefined, startsRun: boolean): Decoration {
  const label = blame
    ? `${new Date(blame.authoredAt).toLocaleDateString('sv')} ${blame.author.slice(0, 12)}: ${blame.subject}`
    : 'Not committed yet';
  const text = startsRun ? label : '';
  const content = ` ${text.length > COLUMN_WIDTH ? `${text.slice(0, COLUMN_WIDTH - 1)}…` : text.padEnd(COLUMN_WIDTH)} `;
  const before = {
    content,
    inlineClassName: 'git-blame git-blame-column',
    inlineClassNameAffectsLetterSpacing: true,
    cursorStops: NO_CURSOR_STOPS,
  };
  return { range: at(line), options: { showIfCollapsed: true, before } };
}
