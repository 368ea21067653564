import type { editor } from 'monaco-editor';
import { currentTheme, tokenColor } from '@/_ui/index.ts';

/** Monaco's token types, by the colour that they take. */
const SYNTAX = {
  fg: ['', 'identifier', 'variable', 'variable.parameter'],
  faint: ['comment', 'comment.doc'],
  muted: [
    'delimiter',
    'delimiter.html',
    'delimiter.xml',
    'operator',
    'operator.scss',
    'operator.sql',
    'operator.swift',
  ],
  purple: ['keyword', 'keyword.flow', 'keyword.flow.scss', 'metatag', 'metatag.html', 'metatag.xml', 'metatag.php'],
  green: [
    'string',
    'string.html',
    'string.sql',
    'string.yaml',
    'string.value.json',
    'attribute.value',
    'attribute.value.html',
    'attribute.value.xml',
  ],
  orange: [
    'number',
    'number.hex',
    'constant',
    'keyword.json',
    'attribute.value.number',
    'attribute.value.unit',
    'attribute.value.number.css',
    'attribute.value.unit.css',
    'attribute.value.hex.css',
  ],
  cyan: ['type', 'regexp', 'string.escape', 'variable.predefined', 'predefined', 'predefined.sql'],
  blue: ['key', 'string.key.json', 'attribute.name', 'string.link', 'keyword.md', 'metatag.content.html', 'type.yaml'],
  red: ['tag', 'invalid'],
  yellow: ['annotation', 'meta.scss', 'variable.md'],
};

/** Monaco's interface colours, by the token that they take. */
const INTERFACE = {
  surface: ['editor.background', 'editorGutter.background', 'editorStickyScroll.background', 'minimap.background'],
  panel: [
    'peekViewEditor.background',
    'peekViewEditorGutter.background',
    'peekViewResult.background',
    'diffEditor.unchangedRegionBackground',
  ],
  raised: [
    'editorWidget.background',
    'editorHoverWidget.background',
    'editorSuggestWidget.background',
    'menu.background',
    'quickInput.background',
    'peekViewTitle.background',
  ],
  inset: ['input.background', 'textCodeBlock.background'],
  hover: ['editor.lineHighlightBackground', 'list.hoverBackground', 'editorStickyScrollHover.background'],
  pressed: [
    'editor.inactiveSelectionBackground',
    'editor.wordHighlightBackground',
    'editor.wordHighlightTextBackground',
    'editorBracketMatch.background',
  ],
  selected: [
    'list.activeSelectionBackground',
    'editorSuggestWidget.selectedBackground',
    'menu.selectionBackground',
    'quickInputList.focusBackground',
    'editor.selectionHighlightBackground',
  ],
  selection: ['editor.selectionBackground'],
  scrollbar: ['scrollbarSlider.background', 'scrollbarSlider.hoverBackground', 'scrollbarSlider.activeBackground'],
  line: [
    'editorIndentGuide.background1',
    'editorRuler.foreground',
    'menu.separatorBackground',
    'editorStickyScroll.border',
    'diffEditor.diagonalFill',
  ],
  'line-strong': [
    'editorWidget.border',
    'editorHoverWidget.border',
    'editorSuggestWidget.border',
    'input.border',
    'menu.border',
    'editorIndentGuide.activeBackground1',
    'editorBracketMatch.border',
  ],
  fg: [
    'foreground',
    'editor.foreground',
    'editorLineNumber.activeForeground',
    'input.foreground',
    'menu.foreground',
    'menu.selectionForeground',
    'list.activeSelectionForeground',
    'quickInputList.focusForeground',
    'editorSuggestWidget.selectedForeground',
    // A diff colours its brackets whatever the options say.
    ...[1, 2, 3].map((depth) => `editorBracketHighlight.foreground${depth}`),
  ],
  faint: [
    'editorLineNumber.foreground',
    'diffEditor.unchangedRegionForeground',
    'editorCodeLens.foreground',
    'descriptionForeground',
  ],
  'accent-text': [
    'focusBorder',
    'editorCursor.foreground',
    'textLink.foreground',
    'list.highlightForeground',
    'list.focusHighlightForeground',
    'peekView.border',
    'editorInfo.foreground',
  ],
  danger: ['editorError.foreground'],
  warning: ['editorWarning.foreground'],
  added: ['diffEditor.insertedLineBackground', 'diffEditor.insertedTextBackground'],
  removed: ['diffEditor.removedLineBackground', 'diffEditor.removedTextBackground'],
};

function spread(groups: Record<string, string[]>): [name: string, color: string][] {
  return Object.entries(groups).flatMap(([token, names]) => {
    const color = tokenColor(token);
    return names.map((name): [string, string] => [name, color]);
  });
}

/** Monaco's theme, from the workbench's tokens as they now are. */
export function currentMonacoTheme(): editor.IStandaloneThemeData {
  const clear = '#00000000';
  return {
    base: currentTheme() === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: spread(SYNTAX).map(([token, color]) => ({ token, foreground: color.slice(1) })),
    colors: {
      ...Object.fromEntries(spread(INTERFACE)),
      'editor.lineHighlightBorder': clear,
      'scrollbar.shadow': clear,
    },
  };
}
