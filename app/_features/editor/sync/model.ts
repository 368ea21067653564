import type { Indentation, TextEdit } from '@protocol/files/editor.ts';
import type { editor } from 'monaco-editor';
import { readCollection } from '@/_client/index.ts';
import { type Monaco, type ProjectFile, type TextModel, uriOf } from '../monaco/api.ts';

export function readSetting<Value>(key: string): Value | undefined {
  return readCollection('settings')?.get(key)?.value as Value | undefined;
}

export function createModel(
  monaco: Monaco,
  { projectId, path }: ProjectFile,
  text: string,
  indentation: Indentation,
): TextModel {
  const model = monaco.editor.createModel(text, undefined, uriOf(monaco, projectId, path));
  // Offsets must mean the same here as on the server, whose text has LF endings and may start with a stray U+FEFF.
  model.setEOL(monaco.editor.EndOfLineSequence.LF);
  if (text.startsWith('\ufeff')) model.applyEdits([{ range: new monaco.Range(1, 1, 1, 1), text: '\ufeff' }]);
  model.detectIndentation(true, readSetting('editor.tabSize') ?? 2);
  const { insertSpaces, indentSize, tabSize = indentSize } = indentation;
  model.updateOptions({
    insertSpaces,
    tabSize,
    indentSize: indentSize ?? 'tabSize',
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

/** Monaco lists changes to be applied in turn. Each run of them that goes backward through the text is one list of edits. */
export function editsOf({ changes }: editor.IModelContentChangedEvent): TextEdit[][] {
  const runs: TextEdit[][] = [];
  let floor = -1;
  for (const { rangeOffset, rangeLength, text } of changes) {
    if (rangeOffset + rangeLength > floor) runs.push([]);
    runs.at(-1)?.push([rangeOffset, rangeOffset + rangeLength, text]);
    floor = rangeOffset;
  }
  return runs.map((run) => run.reverse());
}

/** Applies a change from elsewhere as a step of its own, which Undo can take back. */
export function applyToModel(model: TextModel, edits: readonly TextEdit[]): void {
  const operations = edits.map(([from, to, text]) => {
    const [start, end] = [model.getPositionAt(from), model.getPositionAt(to)];
    return {
      text,
      range: {
        startLineNumber: start.lineNumber,
        startColumn: start.column,
        endLineNumber: end.lineNumber,
        endColumn: end.column,
      },
    };
  });
  // With this on, Monaco would add edits of its own, to remove indentation that it had inserted.
  const { trimAutoWhitespace } = model.getOptions();
  model.pushStackElement();
  model.updateOptions({ trimAutoWhitespace: false });
  model.pushEditOperations(null, operations, () => null);
  model.updateOptions({ trimAutoWhitespace });
  model.pushStackElement();
}
