import type { Core } from '../../core/index.ts';
import type { Editor } from '../editor/index.ts';
import type { Projects } from '../project/index.ts';
import type { Watcher } from '../watcher/index.ts';
import { Operations } from './changes/operations.ts';
import { changeTools } from './changes/tools.ts';
import { Trash } from './changes/trash.ts';
import { Uploads } from './changes/uploads.ts';
import { FileIndex } from './file-index.ts';
import { findTools } from './find-tools.ts';
import { Listing } from './listing.ts';
import { Ripgrep } from './ripgrep.ts';
import { Search } from './search/search.ts';
import { searchTools } from './search/tools.ts';
import { browseTools } from './tools.ts';

export { descendants } from './disk.ts';

/** `list(projectId)` gives a project's files that are not ignored, secret ones included. */
export type Files = Pick<FileIndex, 'list'>;

export async function createFiles(core: Core, services: { projects: Projects; watcher: Watcher; editor: Editor }) {
  const { projects, watcher, editor } = services;
  const ripgrep = new Ripgrep(core, projects, watcher);
  const index = new FileIndex(ripgrep, watcher);
  const listing = new Listing(projects, watcher);
  const trash = new Trash(core, projects);
  const operations = new Operations(core, projects, editor, trash);
  operations.touched.on(({ projectId, path }) => {
    index.forget(projectId);
    watcher.announce(projectId, path);
  });
  return {
    service: index as Files,
    tools: {
      ...browseTools(core, projects, listing),
      ...findTools(core, projects, index),
      ...searchTools(new Search(ripgrep, services), editor),
      ...changeTools(operations, trash, new Uploads(core, operations)),
    },
    topics: { treeUpdates: listing.updates, openFolders: listing.openFolders },
  };
}
