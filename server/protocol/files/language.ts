export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Lines and columns count from 1. */
export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** The span of a range of the Language Server Protocol, which counts from 0. */
export function spanOf({ start, end }: Record<'start' | 'end', { line: number; character: number }>): Span {
  return { line: start.line + 1, column: start.character + 1, endLine: end.line + 1, endColumn: end.character + 1 };
}

export interface Place extends Span {
  /** Absolute when the file lies outside the project. */
  path: string;
  isOutside?: boolean | undefined;
}

export interface Problem extends Span {
  path: string;
  severity: Severity;
  message: string;
  source?: string | undefined;
  code?: string | undefined;
  tags?: number[] | undefined;
}

export interface FileProblems {
  projectId: string;
  path: string;
  problems: Problem[];
}

export interface LanguageServerState {
  projectId: string;
  serverId: string;
  name: string;
  /** `unapproved`: it may run the project's code, and the user has not agreed. `missing`: it is not installed. */
  status: 'starting' | 'running' | 'stopped' | 'failed' | 'unapproved' | 'missing';
  /** Why it does not run, and the remedy. */
  message?: string | undefined;
}

/** The requests that the editor may pass to a language server. None of them changes anything. */
export const LANGUAGE_METHODS = [
  'textDocument/completion',
  'completionItem/resolve',
  'textDocument/hover',
  'textDocument/signatureHelp',
  'textDocument/documentSymbol',
  'textDocument/codeAction',
  'textDocument/prepareRename',
  'textDocument/definition',
  'textDocument/typeDefinition',
  'textDocument/implementation',
] as const;
export type LanguageMethod = (typeof LANGUAGE_METHODS)[number];

/** The kinds of symbol, by their number in the protocol less one. */
export const SYMBOL_KINDS =
  'file module namespace package class method property field constructor enum interface function variable constant string number boolean array object key null member struct event operator parameter'.split(
    ' ',
  );

/** Tells whether the page and the server hold the same text, without sending it. FNV-1a, with the length. */
export function fingerprintOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length}:${hash >>> 0}`;
}
