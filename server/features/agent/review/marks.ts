import type { Core } from '../../../core/index.ts';
import type { TurnFile } from '../../../protocol/agents/agents.ts';
import type { Caller } from '../../../protocol/caller.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';

/** Accepts the agents' edits that the editor still marks in these files. */
export async function clearMarks(
  { registry }: Core,
  { editor, projects }: { editor: Editor; projects: Projects },
  projectId: string,
  files: TurnFile[],
  caller: Caller,
): Promise<void> {
  for (const { path, change, author } of files) {
    if (change === 'deleted' || author === 'unclear') continue;
    // A file that has gone since, or is not text, has no marks.
    const review = await projects
      .resolve(projectId, path)
      .then((file) => editor.documents.access({ projectId, ...file }, ({ state }) => state.review))
      .catch(() => null);
    if (review) await registry.call(caller, 'workspace_review_edits', { projectId, path, decision: 'keep' });
  }
}
