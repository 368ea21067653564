import type { IRange, languages } from 'monaco-editor';
import type * as Lsp from 'vscode-languageserver-protocol';
import type { Monaco, TextModel } from '@/_features/editor/index.tsx';
import { ask, fromDocumentation, fromLspEdit, fromLspRange, toLspPosition } from './requests.ts';

/** The kinds of completion, by their number in the protocol less one. Monaco numbers them differently. */
const KINDS =
  'Text Method Function Constructor Field Variable Class Interface Module Property Unit Value Enum Keyword Snippet Color File Reference Folder EnumMember Constant Struct Event Operator TypeParameter'.split(
    ' ',
  ) as (keyof Monaco['languages']['CompletionItemKind'])[];

interface Suggestion extends languages.CompletionItem {
  origin: { item: Lsp.CompletionItem; model: TextModel };
}

function suggestionOf(monaco: Monaco, model: TextModel, item: Lsp.CompletionItem, word: IRange): Suggestion {
  const { label, labelDetails, kind = 1, textEdit, insertText, insertTextFormat } = item;
  const { CompletionItemKind, CompletionItemInsertTextRule } = monaco.languages;
  const range = !textEdit
    ? word
    : 'range' in textEdit
      ? fromLspRange(textEdit.range)
      : { insert: fromLspRange(textEdit.insert), replace: fromLspRange(textEdit.replace) };
  return {
    label: { label, ...labelDetails },
    kind: CompletionItemKind[KINDS[kind - 1] ?? 'Text'] as languages.CompletionItemKind,
    insertText: textEdit?.newText ?? insertText ?? label,
    insertTextRules: insertTextFormat === 2 ? CompletionItemInsertTextRule.InsertAsSnippet : undefined,
    range,
    detail: item.detail,
    documentation: fromDocumentation(item.documentation),
    sortText: item.sortText,
    filterText: item.filterText,
    preselect: item.preselect,
    tags: item.tags,
    additionalTextEdits: item.additionalTextEdits?.map(fromLspEdit),
    origin: { item, model },
  };
}

function hoverPart(part: Lsp.MarkedString | Lsp.MarkupContent): { value: string } {
  if (typeof part === 'string') return { value: part };
  if ('kind' in part && part.kind === 'markdown') return { value: part.value };
  return { value: `\`\`\`${'language' in part ? part.language : 'plaintext'}\n${part.value}\n\`\`\`` };
}

/** Completion, signature help and hovers. */
export function provideForTyping(monaco: Monaco, selector: languages.LanguageSelector): void {
  monaco.languages.registerCompletionItemProvider(selector, {
    triggerCharacters: ['.', '"', "'", '/', '@', '<', ':', '['],
    async provideCompletionItems(model, position, { triggerKind, triggerCharacter }, token) {
      const params = { position: toLspPosition(position), context: { triggerKind: triggerKind + 1, triggerCharacter } };
      const { startColumn, endColumn } = model.getWordUntilPosition(position);
      const word = new monaco.Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
      const answer = await ask<Lsp.CompletionList | Lsp.CompletionItem[]>(
        model,
        'textDocument/completion',
        params,
        token,
      );
      const { items, isIncomplete } =
        Array.isArray(answer) || !answer ? { items: answer ?? [], isIncomplete: false } : answer;
      return { suggestions: items.map((item) => suggestionOf(monaco, model, item, word)), incomplete: isIncomplete };
    },
    // The import that a completion needs comes only now. It is not cancelled: accepting the completion closes the
    // list, which cancels the token, while Monaco still waits for this very answer.
    async resolveCompletionItem(suggestion) {
      const { item, model } = (suggestion as Suggestion).origin;
      const resolved = await ask<Lsp.CompletionItem>(model, 'completionItem/resolve', item);
      if (!resolved) return suggestion;
      const additionalTextEdits = resolved.additionalTextEdits?.map(fromLspEdit);
      return {
        ...suggestion,
        detail: resolved.detail,
        documentation: fromDocumentation(resolved.documentation),
        additionalTextEdits,
      };
    },
  });

  monaco.languages.registerSignatureHelpProvider(selector, {
    signatureHelpTriggerCharacters: ['(', ','],
    signatureHelpRetriggerCharacters: [')'],
    async provideSignatureHelp(model, position, token) {
      const help = await ask<Lsp.SignatureHelp>(
        model,
        'textDocument/signatureHelp',
        { position: toLspPosition(position) },
        token,
      );
      if (!help) return undefined;
      const signatures = help.signatures.map(({ label, documentation, parameters = [], activeParameter }) => ({
        label,
        documentation: fromDocumentation(documentation),
        activeParameter: activeParameter ?? undefined,
        parameters: parameters.map((each) => ({
          label: each.label,
          documentation: fromDocumentation(each.documentation),
        })),
      }));
      return {
        value: { signatures, activeSignature: help.activeSignature ?? 0, activeParameter: help.activeParameter ?? 0 },
        dispose: () => {},
      };
    },
  });

  monaco.languages.registerHoverProvider(selector, {
    async provideHover(model, position, token) {
      const hover = await ask<Lsp.Hover>(model, 'textDocument/hover', { position: toLspPosition(position) }, token);
      return (
        hover && { contents: [hover.contents].flat().map(hoverPart), range: hover.range && fromLspRange(hover.range) }
      );
    },
  });
}
