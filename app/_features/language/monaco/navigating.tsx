import type { Place } from '@protocol/files/language.ts';
import { baseName } from '@protocol/files/paths.ts';
import type { CancellationToken, IPosition, languages } from 'monaco-editor';
import type * as Lsp from 'vscode-languageserver-protocol';
import { call } from '@/_client/index.ts';
import {
  type EditorContext,
  fileOf,
  holdModel,
  type Monaco,
  openFile,
  type TextModel,
  uriOf,
  whenSent,
} from '@/_features/editor/index.tsx';
import { openPane } from '@/_shell/index.ts';
import { FileIcon, quickPick } from '@/_ui/index.ts';
import { ask, fromLspRange, fromSpan, toLspPosition } from './requests.ts';

const OUTSIDE = 'outside';
const MAX_TARGETS = 20;
/** Monaco previews only files that are loaded, so the targets of a jump stay so for this long. */
const HOLD_MS = 5 * 60 * 1000;

async function locationOf(monaco: Monaco, projectId: string, place: Place): Promise<languages.Location[]> {
  if (place.isOutside) {
    const uri = monaco.Uri.from({ scheme: OUTSIDE, path: place.path.replace(/^\/*/, '/'), query: place.path });
    if (!monaco.editor.getModel(uri)) {
      const file = await call('language_read_definition', { file: place.path }).catch(() => undefined);
      if (!file) return [];
      if (!monaco.editor.getModel(uri)) {
        const model = monaco.editor.createModel(file.text, undefined, uri);
        setTimeout(() => model.dispose(), HOLD_MS);
      }
    }
    return [{ uri, range: fromSpan(place) }];
  }
  const held = await holdModel(projectId, place.path).catch(() => undefined);
  setTimeout(() => held?.release(), HOLD_MS);
  return held ? [{ uri: uriOf(monaco, projectId, place.path), range: fromSpan(place) }] : [];
}

function outlineOf(symbol: Lsp.DocumentSymbol | Lsp.SymbolInformation): languages.DocumentSymbol {
  const common = { name: symbol.name, kind: symbol.kind - 1, tags: [], detail: '' };
  if ('location' in symbol) {
    const range = fromLspRange(symbol.location.range);
    return { ...common, range, selectionRange: range };
  }
  return {
    ...common,
    range: fromLspRange(symbol.range),
    selectionRange: fromLspRange(symbol.selectionRange),
    children: symbol.children?.map(outlineOf),
  };
}

/** Definitions, implementations and the outline. */
export function provideForNavigating(monaco: Monaco, selector: languages.LanguageSelector): void {
  const locate =
    (method: 'definition' | 'typeDefinition' | 'implementation') =>
    async (model: TextModel, position: IPosition, token: CancellationToken): Promise<languages.Location[]> => {
      const places = await ask<Place[]>(model, `textDocument/${method}`, { position: toLspPosition(position) }, token);
      const targets = (places ?? []).slice(0, MAX_TARGETS);
      return (await Promise.all(targets.map((place) => locationOf(monaco, model.uri.authority, place)))).flat();
    };
  monaco.languages.registerDefinitionProvider(selector, { provideDefinition: locate('definition') });
  monaco.languages.registerTypeDefinitionProvider(selector, { provideTypeDefinition: locate('typeDefinition') });
  monaco.languages.registerImplementationProvider(selector, { provideImplementation: locate('implementation') });
  monaco.languages.registerDocumentSymbolProvider(selector, {
    provideDocumentSymbols: async (model, token) =>
      (await ask<Lsp.DocumentSymbol[]>(model, 'textDocument/documentSymbol', {}, token))?.map(outlineOf),
  });
}

/** Makes a jump to another file open that file's tab. */
export function openJumpsInTabs(monaco: Monaco): void {
  monaco.editor.registerEditorOpener({
    openCodeEditor(source, uri, at) {
      const start = at && ('lineNumber' in at ? at : monaco.Range.getStartPosition(at));
      if (uri.scheme === OUTSIDE) {
        const params = { line: start?.lineNumber ?? 1, column: start?.column ?? 1 };
        void openPane({
          kind: 'definition',
          key: uri.query,
          title: baseName(uri.path),
          reveal: params,
          isPreview: true,
        });
        return true;
      }
      const file = fileOf(uri);
      if (!file || source.getModel()?.uri.toString() === uri.toString()) return false;
      void openFile(file.path, { line: start?.lineNumber, column: start?.column, isPreview: true });
      return true;
    },
  });
}

/** Lists the uses of the symbol at the cursor. Monaco's own list would need every one of their files loaded. */
export async function showReferences({ editor, projectId, path }: EditorContext): Promise<void> {
  const position = editor.getPosition();
  if (!position) return;
  const word = editor.getModel()?.getWordAtPosition(position)?.word ?? 'this';
  await whenSent(projectId, path);
  const { locations, truncated } = await call('workspace_references', {
    projectId,
    path,
    line: position.lineNumber,
    column: position.column,
  });
  const place = await quickPick({
    placeholder: `${truncated ? `The first ${locations.length} references` : 'References'} to ${word}`,
    emptyText: 'No references.',
    items: locations
      .filter(({ isOutside }) => !isOutside)
      .map((value) => ({
        value,
        label: value.text,
        group: value.path,
        hint: `Line ${value.line}`,
        icon: <FileIcon path={value.path} />,
      })),
  });
  if (place)
    await openFile(place.path, {
      line: place.line,
      column: place.column,
      length: place.endColumn - place.column,
      isPreview: true,
    });
}
