import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { ToolError } from '../../protocol/result.ts';
import { type Editor, type FileWrite, toLf } from '../editor/index.ts';
import { pathOfUri } from './places.ts';
import type { Documents } from './servers/documents.ts';

/** A server's edits, by project path. It refuses them whole if any reaches outside the project or into a dependency. */
export function editsByPath(root: string, workspaceEdits: readonly WorkspaceEdit[]): Map<string, TextEdit[]> {
  const files = new Map<string, TextEdit[]>();
  const add = (uri: string, edits: TextEdit[]): void => {
    const path = pathOfUri(root, uri);
    if (path === undefined || /(^|\/)node_modules\//.test(path)) {
      throw new ToolError(
        'PERMISSION_DENIED',
        'That would change a dependency, or a file outside the project. Nothing was changed.',
      );
    }
    if (edits.length > 0) files.set(path, [...(files.get(path) ?? []), ...edits]);
  };
  for (const { changes = {}, documentChanges } of workspaceEdits) {
    if (!documentChanges) for (const [uri, edits] of Object.entries(changes)) add(uri, edits);
    for (const change of documentChanges ?? []) {
      if ('kind' in change)
        throw new ToolError(
          'TOOL_FAILED',
          `That would ${change.kind} a file, which a language server may not do. Nothing was changed.`,
        );
      add(change.textDocument.uri, change.edits as TextEdit[]);
    }
  }
  return files;
}

/** A server reads a file that it was not given as UTF-8. In another encoding, its columns are then not the editor's. */
export async function misreadAmong(documents: Documents, root: string, paths: Iterable<string>): Promise<string[]> {
  const misread: string[] = [];
  for (const path of paths) {
    // A file that has gone is reported when it is written.
    const bytes = documents.get(path) ? undefined : await readFile(join(root, path)).catch(() => undefined);
    if (bytes && !isUtf8(bytes)) misread.push(path);
  }
  return misread;
}

/** A rename's edits. It is asked for again, with them open, if it reaches files that the server has misread. */
export async function renameEdits(
  documents: Documents,
  root: string,
  rename: () => Promise<WorkspaceEdit | null>,
): Promise<Map<string, TextEdit[]>> {
  const ask = async (): Promise<Map<string, TextEdit[]>> => editsByPath(root, [(await rename()) ?? {}]);
  const askWith = ([path, ...rest]: string[]): Promise<Map<string, TextEdit[]>> =>
    path === undefined ? ask() : documents.using(path, () => askWith(rest));
  const files = await ask();
  const misread = await misreadAmong(documents, root, files.keys());
  return misread.length === 0 ? files : askWith(misread);
}

function applied(text: string, edits: TextEdit[]): string {
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const own = edits.map((edit) => ({ ...edit, newText: toLf(edit.newText).replaceAll('\n', ending) }));
  return TextDocument.applyEdits(TextDocument.create('', '', 0, text), own);
}

/** The writes that make these edits. The server saw a file's unsaved text where it has some, so they start from that. */
export function writesOf(
  editor: Editor,
  projectId: string,
  files: ReadonlyMap<string, TextEdit[]>,
): Promise<FileWrite[]> {
  const unsaved = new Set(editor.draftPaths(projectId));
  return Promise.all(
    [...files].map(async ([path, edits]) => {
      if (!unsaved.has(path)) {
        const { text, version } = await editor.read(projectId, path);
        return { path, text: applied(text, edits), baseVersion: version };
      }
      const basedOn = await editor.currentText(projectId, path);
      return { path, text: applied(basedOn, edits), basedOn };
    }),
  );
}
