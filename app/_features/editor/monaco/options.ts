import type { editor } from 'monaco-editor';
import { useMemo } from 'react';
import { useSetting } from '@/_client/index.ts';

/** What every editor and diff is made with. The font is filled in once it has loaded. */
export const BASE_OPTIONS: editor.IEditorOptions = {
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontSize: 13,
  lineHeight: 1.55,
  padding: { top: 6, bottom: 120 },
  minimap: { enabled: false },
  bracketPairColorization: { enabled: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollBeyondLastLine: false,
  lineNumbersMinChars: 5,
  renderValidationDecorations: 'on',
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  // Monaco would offer to remove U+2028 from the file, in a dialog of the browser's.
  unusualLineTerminators: 'off',
  unicodeHighlight: { nonBasicASCII: false, ambiguousCharacters: false },
};

export function useSettingsOptions(): editor.IEditorOptions {
  const fontSize = useSetting<number>('editor.fontSize') ?? 13;
  const wraps = useSetting<boolean>('editor.wordWrap');
  const hasMinimap = useSetting<boolean>('editor.minimap') ?? false;
  return useMemo(
    () => ({ fontSize, wordWrap: wraps ? 'on' : 'off', minimap: { enabled: hasMinimap } }),
    [fontSize, wraps, hasMinimap],
  );
}
