import { Channel, type Core } from '../../core/index.ts';
import { mediaTypeOf } from '../../protocol/files/editor.ts';
import type { Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import type { Watcher } from '../watcher/index.ts';
import { Editor } from './editor.ts';
import { Formatter } from './format/prettier.ts';
import { defineEditorSettings } from './settings.ts';
import { draftTools } from './tools/drafts.ts';
import { historyTools } from './tools/history.ts';
import { readTools } from './tools/read.ts';
import { showTools } from './tools/show.ts';
import { writeTools } from './tools/write.ts';

export type { DelegateWriteHook } from './delegates.ts';
export type { FileWrite } from './disk/plan.ts';

export { unifiedDiff } from './text/diff.ts';
export { decode } from './text/encoding.ts';
export { toLf } from './text/line-endings.ts';
export { merge, preferMine } from './text/merge.ts';
export type { Editor };

export async function createEditor(
  core: Core,
  { projects, spaces, watcher }: { projects: Projects; spaces: Spaces; watcher: Watcher },
) {
  const editor = new Editor(core, projects, watcher, spaces);
  const formatter = new Formatter(core, projects);
  await editor.drafts.load();
  defineEditorSettings(core);
  // Past `ulimit -f`, a write should fail with a reason. Unheard, the signal would end the server.
  process.on('SIGXFSZ', () => {});
  const mediaChanges: Channel<string> = new Channel({
    onSubscribe: (projectId = '') =>
      watcher.watch(projectId, ({ changes }) => {
        for (const { path } of changes) if (mediaTypeOf(path)) mediaChanges.emit(path, projectId);
      }),
  });
  return {
    service: editor,
    tools: {
      ...readTools(editor),
      ...writeTools(editor, formatter),
      ...draftTools(editor, formatter),
      ...historyTools(editor),
      ...showTools(core, projects, editor),
    },
    topics: { drafts: editor.drafts.all, historyChanges: editor.history.changed, mediaChanges },
  };
}
