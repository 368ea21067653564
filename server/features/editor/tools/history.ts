import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Id, ProjectId, ProjectPath } from '../../../protocol/schemas.ts';
import type { Editor } from '../editor.ts';
import { textsOf } from '../history/revert.ts';
import { unifiedDiff } from '../text/diff.ts';
import { WrittenFiles } from './schemas.ts';

const EntryId = z.int().describe('An entry of the history');
const Entry = z.object({
  entryId: z.int(),
  groupId: z.string(),
  path: z.string(),
  label: z.string(),
  change: z.enum(['created', 'changed', 'deleted']),
  callerKind: z.string(),
  callerName: z.string(),
  at: z.number(),
});

export function historyTools(editor: Editor) {
  const { history } = editor;
  const read = async (entryId: number): Promise<{ path: string; before: string | null; after: string | null }> => {
    const entry = await history.entry(entryId);
    const { before = '(binary data)\n', after = '(binary data)\n' } = await textsOf(history, editor.reader, entry);
    return { path: entry.path, before, after };
  };
  return {
    history_list: defineTool({
      description: 'List the writes made through Berth to a file, a folder or the whole project, newest first.',
      capabilities: ['owner', 'read'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath.default(''),
        limit: z.int().min(1).max(1000).default(100).describe('The most entries to list'),
      }),
      output: z.object({ entries: z.array(Entry) }),
      run: async ({ projectId, path, limit }) => {
        const rows = await history.list(projectId, (await editor.writer.locate(projectId, path)).path, limit);
        const entries = rows.map(
          ({ id, groupId, path, label, callerKind, callerName, createdAt, beforeVersion, afterVersion }) => {
            const change = beforeVersion === null ? 'created' : afterVersion === null ? 'deleted' : 'changed';
            return {
              entryId: id,
              groupId,
              path,
              label,
              change,
              callerKind,
              callerName,
              at: createdAt.getTime(),
            } as const;
          },
        );
        return { entries };
      },
    }),
    history_read: defineTool({
      description: "Read a file's text before and after one write. Null stands for no file.",
      capabilities: ['owner', 'read'],
      input: z.object({ entryId: EntryId }),
      output: z.object({ path: z.string(), before: z.string().nullable(), after: z.string().nullable() }),
      run: ({ entryId }) => read(entryId),
    }),
    history_diff: defineTool({
      description: 'Show what one write changed, as a unified diff.',
      capabilities: ['owner', 'read'],
      input: z.object({ entryId: EntryId }),
      output: z.object({ diff: z.string() }),
      run: async ({ entryId }) => {
        const { path, before, after } = await read(entryId);
        return { diff: unifiedDiff(path, before, after) };
      },
    }),
    history_undo: defineTool({
      description: 'Take back one write, in every file that it changed. Later changes to other lines stay.',
      capabilities: ['owner'],
      input: z.object({ groupId: Id.describe('The write, as its result or the history names it') }),
      output: WrittenFiles,
      run: ({ groupId }, { caller }) => editor.undo(groupId, caller),
    }),
    history_restore: defineTool({
      description: 'Put a file back to the very bytes that it had before or after one write.',
      capabilities: ['owner'],
      input: z.object({
        entryId: EntryId,
        to: z.enum(['before', 'after']).default('after').describe('Which side of the write'),
      }),
      output: WrittenFiles,
      run: async ({ entryId, to }, { caller }) => {
        const { projectId, path, beforeVersion, afterVersion } = await history.entry(entryId);
        const version = to === 'before' ? beforeVersion : afterVersion;
        if (version === null)
          throw new ToolError('NOT_FOUND', `There was no ${path} ${to} that write. Restore the other side.`);
        return editor.write(projectId, [{ path, text: await history.blobs.get(version) }], {
          caller,
          label: 'Restore',
        });
      },
    }),
  };
}
