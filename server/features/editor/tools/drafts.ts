import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { CONFLICT_CHOICES, resolveConflicts } from '../../../protocol/files/editor-conflicts.ts';
import { Nothing, ProjectId } from '../../../protocol/schemas.ts';
import { decideReview, reinterpret, save } from '../documents/actions.ts';
import type { Document } from '../documents/document.ts';
import type { Editor } from '../editor.ts';
import type { Formatter } from '../format/prettier.ts';
import { merge, preferMine } from '../text/merge.ts';
import { EncodingName, Eol, File, Line } from './schemas.ts';

export function draftTools(editor: Editor, formatter: Formatter) {
  const locate = ({ projectId, path }: z.infer<typeof File>): ReturnType<typeof editor.writer.locate> =>
    editor.locateDraft(projectId, path);
  const change = async (
    file: z.infer<typeof File>,
    next: (document: Document) => string,
  ): Promise<Record<string, never>> => {
    await editor.documents.access(await locate(file), (document) => document.setText(next(document)));
    return {};
  };
  return {
    draft_list: defineTool({
      description: 'List the files that have unsaved text.',
      capabilities: ['owner', 'read'],
      input: z.object({ projectId: ProjectId }),
      output: z.object({ drafts: z.array(z.object({ path: z.string(), hasConflicts: z.boolean() })) }),
      run: ({ projectId }) => ({
        drafts: editor.drafts.all.values(projectId).map(({ path, hasConflicts }) => ({ path, hasConflicts })),
      }),
    }),
    draft_read: defineTool({
      description: 'Read a file as the editor shows it, unsaved text included.',
      capabilities: ['owner', 'read'],
      input: File,
      output: z.object({
        text: z.string(),
        isDirty: z.boolean(),
        hasConflicts: z.boolean(),
        editsToReview: z.array(z.int()),
      }),
      run: async (file) =>
        editor.documents.access(await locate(file), ({ text, state: { isDirty, hasConflicts, review } }) => ({
          text,
          isDirty,
          hasConflicts,
          editsToReview: review?.hunks.map(({ line }) => line) ?? [],
        })),
    }),
    draft_write: defineTool({
      description: "Replace a file's text in the editor, without saving it.",
      capabilities: ['owner'],
      input: File.extend({ text: z.string().describe('The whole new text') }),
      output: Nothing,
      unlogged: ['text'],
      run: async ({ projectId, path, text }) => {
        await editor.setDraft(projectId, path, text);
        return {};
      },
    }),
    draft_save: defineTool({
      description: "Save a file's unsaved text.",
      capabilities: ['owner'],
      input: File.extend({
        encoding: EncodingName.optional().describe('Convert the file to this encoding'),
        eol: Eol.optional().describe('Convert the file to these line endings'),
        isAutomatic: z
          .boolean()
          .optional()
          .describe('Save as auto-save does: with no tidying, and never a deleted file'),
      }),
      output: z.object({ version: z.string().nullable() }),
      run: async ({ projectId, path, ...options }, { caller }) =>
        save(editor, await editor.writer.locate(projectId, path), caller, options),
    }),
    draft_discard: defineTool({
      description: "Drop a file's unsaved text.",
      capabilities: ['owner'],
      input: File,
      output: Nothing,
      run: (file) => change(file, ({ savedText }) => savedText),
    }),
    draft_resolve: defineTool({
      description: 'Choose a side wherever unsaved text clashes with a change made elsewhere.',
      capabilities: ['owner'],
      input: File.extend({
        keep: z.enum(CONFLICT_CHOICES).describe('The side to keep'),
        line: Line.optional().describe('Only the conflict that starts at this line'),
      }),
      output: Nothing,
      run: ({ keep, line, ...file }) =>
        change(file, ({ text }) =>
          resolveConflicts(text, keep, ({ start }) => line === undefined || start + 1 === line),
        ),
    }),
    draft_format: defineTool({
      description: "Format a file's text in the editor with the project's own Prettier, without saving it.",
      capabilities: ['owner'],
      input: File,
      output: z.object({ isFormatted: z.boolean() }),
      run: async (file, { signal }) => {
        const original = await editor.currentText(file.projectId, file.path);
        const formatted = await formatter.format(await locate(file), original, signal);
        // The user may have typed on meanwhile.
        if (formatted !== null) await change(file, ({ text }) => merge(original, text, formatted, preferMine).text);
        return { isFormatted: formatted !== null };
      },
    }),
    workspace_reopen_file: defineTool({
      description: 'Read a file in another encoding from now on. Its bytes do not change.',
      capabilities: ['owner'],
      input: File.extend({ encoding: EncodingName.describe('The encoding that it really has') }),
      output: Nothing,
      run: async ({ encoding, ...file }) => {
        await reinterpret(editor, await locate(file), encoding);
        return {};
      },
    }),
    workspace_review_edits: defineTool({
      description: 'Keep or undo the edits that agents made to a file.',
      capabilities: ['owner'],
      input: File.extend({
        decision: z.enum(['keep', 'undo']).describe('What to do with them'),
        line: Line.optional().describe('Only the edit that starts at this line'),
      }),
      output: Nothing,
      run: async ({ decision, line, ...file }, { caller }) => {
        await decideReview(editor, await locate(file), caller, decision === 'keep', line);
        return {};
      },
    }),
  };
}
