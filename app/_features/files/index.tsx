import { ChevronsDownUp, FilePlus, Files, FolderPlus, Replace, Search, Trash2, Upload } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { filePathOf } from '@/_features/editor/index.tsx';
import { type Command, type CommandContext, type Feature, runCommand, showView } from '@/_shell/index.ts';
import { confirm, IconButton } from '@/_ui/index.ts';
import { PrefetchFileList, quickOpen } from './quick-open.tsx';
import { FileTree } from './tree/file-tree.tsx';
import { act } from './tree/lazy-actions.ts';
import { TreeModel } from './tree/model.ts';

export { base64Of } from './base64.ts';

function TreeActions(): ReactNode {
  return (
    <>
      <IconButton icon={FilePlus} label="New file" onClick={() => runCommand('files.newFile')} />
      <IconButton icon={FolderPlus} label="New folder" onClick={() => runCommand('files.newFolder')} />
      <IconButton icon={ChevronsDownUp} label="Collapse folders" onClick={() => runCommand('files.collapse')} />
    </>
  );
}

const treeOf = ({ projectId }: CommandContext): TreeModel => TreeModel.of(projectId ?? '');

function startCreating(kind: 'file' | 'folder'): Command['run'] {
  return (context, args) => {
    const tree = treeOf(context);
    const folder = typeof args?.folder === 'string' ? args.folder : tree.folderFor(tree.state.cursor);
    showView('files', { focus: false });
    tree.openDownTo(folder);
    tree.set({ naming: { folder, kind } });
  };
}

const commands: Command[] = [
  { id: 'files.newFile', title: 'New file', icon: FilePlus, keys: 'Mod+Alt+N', run: startCreating('file') },
  { id: 'files.newFolder', title: 'New folder', icon: FolderPlus, run: startCreating('folder') },
  {
    id: 'files.collapse',
    title: 'Collapse folders',
    icon: ChevronsDownUp,
    run: (context) => treeOf(context).set({ expanded: new Set(), selected: new Set(), cursor: undefined }),
  },
  { id: 'files.refresh', title: 'Refresh the file tree', run: (context) => treeOf(context).reload() },
  {
    id: 'files.reveal',
    title: 'Show this file in the tree',
    run: (context, args) => {
      const path = typeof args?.path === 'string' ? args.path : context.activePane && filePathOf(context.activePane);
      if (path) treeOf(context).reveal(path);
      showView('files');
    },
  },
  {
    id: 'files.upload',
    title: 'Upload files…',
    icon: Upload,
    run: (context) => {
      const tree = treeOf(context);
      return act('upload', (actions) => actions.chooseAndUpload(tree, tree.folderFor(tree.state.cursor)));
    },
  },
  {
    id: 'files.restore',
    title: 'Restore from the trash…',
    icon: Trash2,
    run: (context) => act('restore', (actions) => actions.restoreFromTrash(treeOf(context))),
  },
  {
    id: 'files.emptyTrash',
    title: 'Empty the trash…',
    icon: Trash2,
    run: async ({ projectId }) => {
      const description = 'The files that were deleted from this project are removed for good.';
      if (!(await confirm({ title: 'Empty the trash?', description, confirmLabel: 'Empty', isDanger: true }))) return;
      await call('workspace_trash_empty', { projectId: projectId ?? '' });
    },
  },
  {
    id: 'files.replace',
    title: 'Replace in files',
    icon: Replace,
    keys: 'Mod+Shift+H',
    run: () => showView('search', { reveal: { isReplacing: true } }),
  },
];

export const feature: Feature = {
  views: [
    {
      id: 'files',
      title: 'Files',
      icon: Files,
      order: 0,
      keys: 'Mod+Shift+E',
      component: FileTree,
      actions: TreeActions,
    },
    {
      id: 'search',
      title: 'Search',
      icon: Search,
      order: 10,
      keys: 'Mod+Shift+F',
      component: lazy(() => import('./search/search-view.tsx')),
    },
  ],
  commands: commands.map((command) => ({ category: 'Files', when: ({ projectId }) => projectId !== null, ...command })),
  paletteSources: [quickOpen],
  overlays: [PrefetchFileList],
};
