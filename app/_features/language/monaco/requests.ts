import { fingerprintOf, type LanguageMethod, type Span, spanOf } from '@protocol/files/language.ts';
import type { CancellationToken, IPosition, IRange, languages } from 'monaco-editor';
import type * as Lsp from 'vscode-languageserver-protocol';
import { call } from '@/_client/index.ts';
import { fileOf, type TextModel } from '@/_features/editor/index.tsx';

/** Asks the file's language server about the text on screen. Undefined when it has no answer, for whatever reason. */
export async function ask<Result>(
  model: TextModel,
  method: LanguageMethod,
  params: object,
  token?: CancellationToken,
): Promise<Result | undefined> {
  const file = fileOf(model.uri);
  if (!file) return undefined;
  const controller = new AbortController();
  const { signal } = controller;
  const listener = token?.onCancellationRequested(() => controller.abort());
  const text = model.getValue();
  const request = { ...file, method, params: { ...params } };
  try {
    // The last keystroke is usually on the server already, and then the text need not travel.
    const answer = await call('language_request', { ...request, fingerprint: fingerprintOf(text) }, { signal });
    const { result } = answer.needsText ? await call('language_request', { ...request, text }, { signal }) : answer;
    return (result ?? undefined) as Result | undefined;
  } catch {
    // These are asked at every pause of the keyboard and the pointer. A server in trouble shows in the status bar.
    return undefined;
  } finally {
    listener?.dispose();
  }
}

export function toLspPosition({ lineNumber, column }: IPosition): Lsp.Position {
  return { line: lineNumber - 1, character: column - 1 };
}

export function toLspRange({ startLineNumber, startColumn, endLineNumber, endColumn }: IRange): Lsp.Range {
  return {
    start: { line: startLineNumber - 1, character: startColumn - 1 },
    end: { line: endLineNumber - 1, character: endColumn - 1 },
  };
}

export function fromSpan({ line, column, endLine, endColumn }: Span): IRange {
  return { startLineNumber: line, startColumn: column, endLineNumber: endLine, endColumn };
}

export function fromLspRange(range: Lsp.Range): IRange {
  return fromSpan(spanOf(range));
}

export function fromLspEdit({ range, newText }: Lsp.TextEdit): languages.TextEdit {
  return { range: fromLspRange(range), text: newText };
}

export function fromDocumentation(
  text: string | Lsp.MarkupContent | undefined,
): string | { value: string } | undefined {
  if (typeof text !== 'object') return text;
  return text.kind === 'markdown' ? { value: text.value } : text.value;
}
