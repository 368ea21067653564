import type { Place } from '@protocol/language.ts';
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
import { FileIcon, quickPick, toast } from '@/_ui/index.ts';
import { ask, fromLspRange, fromSpan, toLspPosition } from './requests.ts';

const OUTSIDE = 'outside';
const MAX_TARGETS = 20;
/** Monaco previews only files that are loaded, so the targets of a jump stay so for this long. */
const HOLD_MS = 5 * 60 * 1000;

async function locationOf(monaco: Monaco, projectId: string, place: Place): Promise<languages.Location[]> {
  if (place.isOutside) {
    const uri = monaco.Uri.from({ scheme: OUTSIDE, path: place.path.replace(/^\/*/, '/') });
    if (!monaco.editor.getModel(uri))
      monaco.editor.createModel(`${place.path} is outside the project.`, 'plaintext', uri);
    return [{ uri, range: new monaco.Range(1, 1, 1, 1) }];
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
      if (uri.scheme === OUTSIDE) toast('That is defined outside the project', { description: uri.path });
      const file = fileOf(uri);
      if (!file || source.getModel()?.uri.toString() === uri.toString()) return uri.scheme === OUTSIDE;
      const start = at && ('lineNumber' in at ? at : monaco.Range.getStartPosition(at));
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
