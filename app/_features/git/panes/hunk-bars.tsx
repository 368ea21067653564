import type { Hunk } from '@protocol/git/git.ts';
import { offsetOf } from '@protocol/git/hunks.ts';
import type { editor } from 'monaco-editor';
import { type ReactNode, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';

/** Past this many hunks, the toolbar alone acts on them. */
const MAX_BARS = 200;

export interface HunkBarsProps {
  diffEditor: editor.IStandaloneDiffEditor;
  hunks: readonly Hunk[];
  actions: { label: string; run(hunks: Hunk[]): unknown }[];
}

/** A line of buttons above each hunk, for the pointer. The toolbar does the same by keyboard. */
export function HunkBars({ diffEditor, hunks, actions }: HunkBarsProps): ReactNode {
  const [bars, setBars] = useState<{ id: string; hunk: Hunk; domNode: HTMLElement }[]>([]);
  useEffect(() => {
    const modified = diffEditor.getModifiedEditor();
    let added: typeof bars = [];
    modified.changeViewZones((zones) => {
      added = hunks.slice(0, MAX_BARS).map((hunk) => {
        const domNode = document.createElement('div');
        // Above the lines of text, which would take the clicks.
        domNode.style.zIndex = '10';
        const afterLineNumber = offsetOf(hunk.newStart, hunk.newLines);
        return { hunk, domNode, id: zones.addZone({ afterLineNumber, heightInPx: 22, domNode, ordinal: -1 }) };
      });
    });
    setBars(added);
    return () =>
      modified.changeViewZones((zones) => {
        for (const { id } of added) zones.removeZone(id);
      });
  }, [diffEditor, hunks]);
  return bars.map(({ id, hunk, domNode }) =>
    createPortal(
      <div className="flex h-full items-center gap-1 font-sans">
        {actions.map(({ label, run }) => (
          <button
            key={label}
            type="button"
            tabIndex={-1}
            data-hunk-action={label}
            className="rounded-sm px-1 text-accent-text text-xs hover:bg-hover"
            onClick={() => run([hunk])}
          >
            {label} hunk
          </button>
        ))}
      </div>,
      domNode,
      id,
    ),
  );
}
