import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../editor.ts';
import { toLf } from '../text/line-endings.ts';
import { EncodingName, File, Line } from './schemas.ts';

/** A delegate gets no more than this at once, so that one bundle or log cannot fill its context. */
const MAX_DELEGATE_LENGTH = 256 * 1024;

/** Whole lines from `startLine`, up to `endLine` or until they would pass `maxLength`. */
function cutLines(
  text: string,
  startLine: number,
  endLine: number,
  maxLength: number,
): { text: string; endLine: number; totalLines: number; truncated: boolean } {
  const ending = /\r\n|\r|\n/g;
  let [from, to, last, totalLines, truncated] = [0, 0, 0, 0, false];
  for (let start = 0; start < text.length; ) {
    const end = ending.test(text) ? ending.lastIndex : text.length;
    totalLines++;
    if (totalLines === startLine) from = start;
    if (totalLines >= startLine && totalLines <= endLine && !truncated) {
      truncated = end - from > maxLength;
      if (!truncated || totalLines === startLine) [to, last] = [Math.min(end, from + maxLength), totalLines];
    }
    start = end;
  }
  return { text: text.slice(from, to), endLine: last, totalLines, truncated };
}

export const readTools = (editor: Editor) => ({
  workspace_read_file: defineTool({
    description: 'Read a text file as it is on disk, whole or by lines.',
    capabilities: ['read'],
    input: File.extend({
      startLine: Line.optional().describe('The first line to read, from 1'),
      endLine: Line.optional().describe('The last line to read'),
    }),
    output: z.object({
      text: z.string(),
      version: z.string(),
      encoding: EncodingName,
      eol: z.enum(['lf', 'crlf', 'cr', 'mixed']),
      startLine: z.int(),
      endLine: z.int(),
      totalLines: z.int(),
      truncated: z.boolean(),
      hasDraft: z.boolean(),
    }),
    subject: async ({ projectId, path }) => ({ paths: [(await editor.writer.locate(projectId, path)).path] }),
    run: async ({ projectId, path: given, startLine = 1, endLine = Number.POSITIVE_INFINITY }, { caller }) => {
      if (endLine < startLine)
        throw new ToolError('VALIDATION_ERROR', `endLine ${endLine} comes before startLine ${startLine}.`);
      const { path, ...file } = await editor.read(projectId, given, caller);
      const part = cutLines(
        file.text,
        startLine,
        endLine,
        isDelegate(caller) ? MAX_DELEGATE_LENGTH : Number.POSITIVE_INFINITY,
      );
      if (startLine > Math.max(1, part.totalLines)) {
        throw new ToolError(
          'VALIDATION_ERROR',
          `${path} ends at line ${part.totalLines}, before startLine ${startLine}.`,
        );
      }
      return { ...file, ...part, startLine, hasDraft: editor.drafts.has({ projectId, path }) };
    },
    render: ({ text, startLine, endLine, totalLines, truncated, hasDraft }) => {
      const notes = [
        (startLine > 1 || endLine < totalLines) && `[Lines ${startLine}-${endLine} of ${totalLines}.]`,
        truncated && `[Cut at ${MAX_DELEGATE_LENGTH / 1024} KB. Use startLine for more, or search the file.]`,
        hasDraft && '[The user has unsaved changes to this file, which are not shown.]',
      ];
      return [toLf(text) || '[The file is empty.]', ...notes].filter(Boolean).join('\n');
    },
  }),
});
