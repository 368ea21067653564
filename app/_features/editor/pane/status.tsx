import { ENCODINGS, type LineEnding } from '@protocol/files/editor.ts';
import { type MouseEvent, type ReactNode, useEffect, useReducer } from 'react';
import { useStore } from 'zustand';
import { runCommand, StatusItem } from '@/_shell/index.ts';
import { type MenuEntry, quickPick, showMenu } from '@/_ui/index.ts';
import { changeEncoding, save } from '../actions.ts';
import type { CodeEditor, Monaco, TextModel } from '../monaco/api.ts';
import type { PaneEditor } from '../state.ts';

const EOL_NAMES = { lf: 'LF', crlf: 'CRLF', cr: 'CR', mixed: 'Mixed endings' };
/** These are coloured as HTML. */
const COMPONENT_NAMES: Record<string, string> = { vue: 'Vue', svelte: 'Svelte', astro: 'Astro' };
const INDENT_SIZES = [2, 4, 8];

const menuOf =
  (entries: () => MenuEntry[]) =>
  (event: MouseEvent): void =>
    showMenu(event.currentTarget, entries());

function toggleFinalNewline(model: TextModel, hasOne: boolean): void {
  const end = model.getFullModelRange().collapseToEnd();
  const above = end.startLineNumber - 1;
  const edit = hasOne
    ? { range: end.setStartPosition(above, model.getLineMaxColumn(above)), text: '' }
    : { range: end, text: '\n' };
  model.pushStackElement();
  model.pushEditOperations(null, [edit], () => null);
}

async function pickLanguage(monaco: Monaco, model: TextModel): Promise<void> {
  const names = new Map(
    monaco.languages
      .getLanguages()
      .toReversed()
      .map(({ id, aliases }) => [id, aliases?.[0] ?? id]),
  );
  const items = [...names].map(([value, label]) => ({ value, label })).sort((a, b) => a.label.localeCompare(b.label));
  const id = await quickPick({ placeholder: 'Language of this file', items });
  if (id && !model.isDisposed()) monaco.editor.setModelLanguage(model, id);
}

function EditorStatus({ editor, model, monaco }: { editor: CodeEditor; model: TextModel; monaco: Monaco }): ReactNode {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const listeners = [
      editor.onDidChangeCursorSelection(redraw),
      editor.onDidChangeModelOptions(redraw),
      editor.onDidChangeModelLanguage(redraw),
    ];
    return () => {
      for (const listener of listeners) listener.dispose();
    };
  }, [editor]);
  const selection = editor.getSelection();
  if (!selection || model.isDisposed()) return null;
  const selected = model.getValueLengthInRange(selection);
  const { insertSpaces, indentSize } = model.getOptions();
  const language = monaco.languages.getLanguages().find(({ id }) => id === model.getLanguageId());
  const component = language?.id === 'html' ? COMPONENT_NAMES[model.uri.path.split('.').at(-1) ?? ''] : undefined;
  const indentMenu = (): MenuEntry[] => [
    { label: 'Indent with spaces', checked: insertSpaces, run: () => model.updateOptions({ insertSpaces: true }) },
    { label: 'Indent with tabs', checked: !insertSpaces, run: () => model.updateOptions({ insertSpaces: false }) },
    'separator',
    ...INDENT_SIZES.map((size) => ({
      label: `Width ${size}`,
      checked: size === indentSize,
      run: () => model.updateOptions({ tabSize: size, indentSize: size }),
    })),
  ];
  return (
    <>
      <StatusItem tooltip="Go to line" onClick={() => runCommand('editor.goToLine')}>
        Ln {selection.positionLineNumber}, Col {selection.positionColumn}
        {selected > 0 && ` (${selected} selected)`}
      </StatusItem>
      <StatusItem tooltip="Indentation" onClick={menuOf(indentMenu)}>
        {insertSpaces ? 'Spaces' : 'Tabs'}: {indentSize}
      </StatusItem>
      <StatusItem tooltip="Language" onClick={() => pickLanguage(monaco, model)}>
        {component ?? language?.aliases?.[0] ?? model.getLanguageId()}
      </StatusItem>
    </>
  );
}

/** The active file's part of the status bar. */
export default function FileStatus({ file: open, editor }: PaneEditor): ReactNode {
  const state = useStore(open.view, (view) => view.state);
  const model = useStore(open.view, (view) => view.model);
  if (!state || !model) return null;
  const { encoding, eol, hasFinalNewline } = state;
  const encodingMenu = (): MenuEntry[] => [
    { label: 'Reopen with encoding…', run: () => changeEncoding(open.file, 'reopen', encoding) },
    { label: 'Save with encoding…', run: () => changeEncoding(open.file, 'save', encoding) },
  ];
  const endingsMenu = (): MenuEntry[] => [
    ...(['lf', 'crlf'] satisfies LineEnding[]).map((each) => ({
      label: `Save with ${EOL_NAMES[each]}`,
      checked: each === eol,
      run: () => save(open.file, { eol: each }),
    })),
    'separator',
    { label: 'Final newline', checked: hasFinalNewline, run: () => toggleFinalNewline(model, hasFinalNewline) },
  ];
  return (
    <>
      {editor && <EditorStatus editor={editor} model={model} monaco={open.monaco} />}
      <StatusItem tooltip="Encoding" onClick={menuOf(encodingMenu)}>
        {ENCODINGS[encoding]}
      </StatusItem>
      <StatusItem tooltip="Line endings" onClick={menuOf(endingsMenu)}>
        {EOL_NAMES[eol]}
        {!hasFinalNewline && model.getValueLength() > 0 && ', no final newline'}
      </StatusItem>
    </>
  );
}
