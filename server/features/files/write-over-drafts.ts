import { ToolError } from '../../protocol/result.ts';
import type { Editor, FileWrite, Written } from '../editor/index.ts';

/**
 * Makes writes of which some start from unsaved text. That text is saved first, as a step of its own: undoing the
 * writes then leads back to it, and not to the older file without the user's typing.
 */
export async function writeOverDrafts(
  editor: Editor,
  projectId: string,
  writes: readonly FileWrite[],
  options: Parameters<Editor['write']>[2],
): Promise<Written> {
  const saves = writes.flatMap(({ path, basedOn }) =>
    basedOn === undefined ? [] : [{ path, text: basedOn, basedOn }],
  );
  const unsettled = editor.drafts.all
    .values(projectId)
    .find(({ path, hasConflicts }) => hasConflicts && saves.some((save) => save.path === path));
  if (unsettled)
    throw new ToolError('CONFLICT', `${unsettled.path} has a conflict open in the editor. Settle it, then retry.`);
  if (saves.length > 0) await editor.write(projectId, saves, { ...options, label: 'Save' });
  return editor.write(projectId, writes, options);
}
