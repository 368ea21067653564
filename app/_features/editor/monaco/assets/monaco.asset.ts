// All of Monaco but its TypeScript worker: TypeScript comes from the language server, which knows the project.
import 'monaco-editor/features/register.all';
import 'monaco-editor/editor/browser/coreCommands';
import 'monaco-editor/editor/contrib/caretOperations/browser/caretOperations';
import 'monaco-editor/editor/contrib/dropOrPasteInto/browser/copyPasteContribution';
import 'monaco-editor/editor/contrib/gotoError/browser/markerSelectionStatus';
import 'monaco-editor/editor/contrib/gotoSymbol/browser/goToCommands';
import 'monaco-editor/editor/contrib/semanticTokens/browser/documentSemanticTokens';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/languages/definitions/register.all';

export * from 'monaco-editor/editor';
export * as javascriptSyntax from 'monaco-editor/languages/definitions/javascript/javascript';
export * as typescriptSyntax from 'monaco-editor/languages/definitions/typescript/typescript';
export * as css from 'monaco-editor/languages/features/css/register';
export * as html from 'monaco-editor/languages/features/html/register';
export * as json from 'monaco-editor/languages/features/json/register';
