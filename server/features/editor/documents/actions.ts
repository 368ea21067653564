import type { Caller } from '../../../protocol/caller.ts';
import type { Encoding, LineEnding } from '../../../protocol/files/editor.ts';
import { ToolError } from '../../../protocol/result.ts';
import { missingFile } from '../disk/errors.ts';
import type { FileRef } from '../disk/reader.ts';
import type { Editor } from '../editor.ts';
import { styleOf, tidy } from '../format/editorconfig.ts';
import { AUTO_SAVE } from '../history/history.ts';
import { merge, preferMine } from '../text/merge.ts';
import { undoHunks } from './reviews.ts';

export interface SaveOptions {
  isAutomatic?: boolean | undefined;
  /** Save just this text, untidied, and refuse if the editor holds another by now. */
  exactly?: string;
  encoding?: Encoding | undefined;
  eol?: LineEnding | undefined;
}

/** Writes a file's unsaved text, after merging it with whatever the disk now holds. */
export function save(
  editor: Editor,
  ref: FileRef,
  caller: Caller,
  { isAutomatic, exactly, ...conversion }: SaveOptions,
): Promise<{ version: string | null }> {
  return editor.documents.access(ref, async ({ text: typed, savedText, version, state }) => {
    const { path } = ref;
    if (state.hasConflicts)
      throw new ToolError(
        'CONFLICT',
        `${path} changed elsewhere, in lines that you changed too. Choose which to keep, then save.`,
      );
    if (state.onDisk === 'unreadable')
      throw new ToolError('CONFLICT', `${path} is no longer a text file on disk. Move that away, then save.`);
    if (exactly !== undefined && exactly !== typed)
      throw new ToolError('CONFLICT', `${path} changed meanwhile. Try again.`);
    const isWanted = state.onDisk === 'missing' ? !isAutomatic : state.isDirty || conversion.encoding || conversion.eol;
    if (!isWanted) return { version };
    // Tidying under the cursor would eat the space that the user has just typed.
    const text = isAutomatic || exactly !== undefined ? typed : tidy(typed, savedText, await styleOf(ref.absolute));
    const { encoding, eol } = state;
    const format = state.onDisk === 'missing' ? { encoding, eol: eol === 'mixed' ? undefined : eol } : {};
    const write = {
      path,
      text,
      baseVersion: version,
      basedOn: typed,
      encoding: conversion.encoding ?? format.encoding,
      eol: conversion.eol ?? format.eol,
    };
    const { files } = await editor.writer.writeLocked([[ref, write]], {
      caller,
      label: isAutomatic ? AUTO_SAVE : 'Save',
    });
    return { version: files[0]?.version ?? null };
  });
}

/** Reads a file's bytes as another encoding from now on. The file itself does not change. */
export async function reinterpret(editor: Editor, ref: FileRef, encoding: Encoding): Promise<void> {
  if (editor.drafts.has(ref))
    throw new ToolError('CONFLICT', `${ref.path} has unsaved changes. Save or discard them, then reopen it.`);
  const file = await editor.reader.read(ref);
  if (!file) throw missingFile(ref.path);
  await editor.reader.remember(ref, encoding, file.version);
  await editor.documents.refresh(ref);
}

/** Keeps or undoes agents' edits to a file: the one at `line`, or all. */
export function decideReview(
  editor: Editor,
  ref: FileRef,
  caller: Caller,
  keep: boolean,
  line: number | undefined,
): Promise<void> {
  return editor.documents.access(ref, async (document) => {
    const { text, savedText, version, state } = document;
    const hunks = state.review?.hunks ?? [];
    const chosen = hunks.filter((hunk) => line === undefined || hunk.line === line);
    if (!state.review || chosen.length === 0)
      throw new ToolError('NOT_FOUND', `No agent's edit waits in ${ref.path}${line ? ` at line ${line}` : ''}.`);
    const after = keep ? text : undoHunks(text, chosen);
    const before = undoHunks(text, keep ? hunks.filter((hunk) => !chosen.includes(hunk)) : hunks);
    if (!keep) {
      const [first] = await editor.history.list(ref.projectId, ref.path, 1);
      const undone = merge(text, savedText, after, preferMine).text;
      // Undoing the whole of a new file removes it.
      const write = {
        path: ref.path,
        text: undone === '' && first?.beforeVersion === null ? null : undone,
        baseVersion: version,
      };
      await editor.writer.writeLocked([[ref, write]], { caller, label: 'Undo: Edit' });
      if (write.text !== null) await document.setText(after);
    }
    document.review = before === after ? null : { callerName: state.review.callerName, before, after };
    await editor.reviews.write(ref, document.review);
    document.announce();
  });
}
