import {
  ClipboardPaste,
  Columns2,
  Copy,
  CopyPlus,
  Download,
  FilePlus,
  FolderPlus,
  History,
  Pencil,
  Scissors,
  Search,
  SquareTerminal,
  Trash2,
  Upload,
} from 'lucide-react';
import { call } from '@/_client/index.ts';
import { exportEntries } from '@/_features/document/index.ts';
import { openFile, openHistory } from '@/_features/editor/index.tsx';
import { runCommand, showView } from '@/_shell/index.ts';
import { copyText, isMac, showMenu } from '@/_ui/index.ts';
import type { TreeModel } from './model.ts';
import { duplicate, paste, remove } from './operations.ts';
import { chooseAndUpload, download } from './transfers.ts';

/** The menu of the selection that holds `path`, or of the project's folder. */
export function showTreeMenu(at: Parameters<typeof showMenu>[0], model: TreeModel, path: string | undefined): void {
  const entry = model.entryAt(path);
  const paths = entry ? [...model.state.selected] : [];
  const folder = model.folderFor(path);
  const only = paths.length === 1 ? entry : undefined;
  const copyFullPaths = async (): Promise<unknown> => {
    const { projects } = await call('project_list', {});
    const root = projects.find(({ projectId }) => projectId === model.projectId)?.path;
    return copyText(entry ? paths.map((each) => `${root}/${each}`).join('\n') : `${root}`);
  };
  const keep = (isCut: boolean) => (): void => model.set({ clipboard: { paths: new Set(paths), isCut } });
  showMenu(at, [
    only?.kind === 'file' && {
      label: 'Open to the side',
      icon: Columns2,
      keys: 'Mod+Enter',
      run: () => openFile(only.path, { placement: 'beside' }),
    },
    { label: 'New file', icon: FilePlus, run: () => runCommand('files.newFile', { folder }) },
    { label: 'New folder', icon: FolderPlus, run: () => runCommand('files.newFolder', { folder }) },
    only?.kind === 'folder' && {
      label: 'Find in folder',
      icon: Search,
      run: () => showView('search', { reveal: { include: `./${folder.replace(/[*?[\]{}(),!\\]/g, '\\$&')}` } }),
    },
    { label: 'Open in a terminal', icon: SquareTerminal, run: () => runCommand('terminal.new', { folder }) },
    only?.kind === 'file' && { label: 'Local history', icon: History, run: () => openHistory(only.path) },
    ...(only?.kind === 'file' ? exportEntries(only.path) : []),
    'separator',
    entry && { label: 'Cut', icon: Scissors, keys: 'Mod+X', run: keep(true) },
    entry && { label: 'Copy', icon: Copy, keys: 'Mod+C', run: keep(false) },
    {
      label: 'Paste',
      icon: ClipboardPaste,
      keys: 'Mod+V',
      disabled: !model.state.clipboard,
      run: () => paste(model, folder),
    },
    entry && { label: 'Duplicate', icon: CopyPlus, keys: 'Mod+D', run: () => duplicate(model, paths) },
    'separator',
    entry && { label: 'Copy path', run: () => copyText(paths.join('\n')) },
    { label: 'Copy full path', run: copyFullPaths },
    'separator',
    { label: 'Upload files…', icon: Upload, run: () => chooseAndUpload(model, folder) },
    { label: 'Download', icon: Download, run: () => download(model, entry ? paths : ['.']) },
    'separator',
    only && { label: 'Rename', icon: Pencil, keys: 'F2', run: () => model.startRenaming(only) },
    entry
      ? {
          label: 'Delete',
          icon: Trash2,
          keys: isMac ? 'Mod+Backspace' : 'Delete',
          isDanger: true,
          run: () => remove(model, paths),
        }
      : { label: 'Restore from the trash…', icon: Trash2, run: () => runCommand('files.restore') },
  ]);
}
