import { FileText, Minus, Plus, ScrollText, Undo2 } from 'lucide-react';
import { openFile } from '@/_features/editor/index.tsx';
import type { Icon } from '@/_ui/index.ts';
import { discardAll, stageAll, unstageAll } from '../actions/changes.ts';
import { showLog } from '../actions/open.ts';
import type { Row } from './rows.ts';

export interface RowAction {
  label: string;
  icon: Icon;
  /** The key that runs it on the selected row. */
  keys?: 'Space' | 'Delete';
  isInMenuOnly?: boolean;
  run(): unknown;
}

export function actionsOf(projectId: string, { section, path, file }: Row): RowAction[] {
  const paths = [path || '.'];
  const all = path === '' ? ' all' : '';
  const actions: (RowAction | false | undefined)[] = [
    file &&
      !file.isRepository && {
        label: 'Show history',
        icon: ScrollText,
        isInMenuOnly: true,
        run: () => showLog(projectId, path),
      },
    file &&
      !file.isRepository &&
      (file.unstaged ?? file.staged) !== 'deleted' && { label: 'Open file', icon: FileText, run: () => openFile(path) },
    section === 'unstaged' &&
      !file?.isRepository && {
        label: `Discard${all}…`,
        icon: Undo2,
        keys: 'Delete',
        run: () => discardAll(projectId, paths),
      },
    section === 'unstaged' && {
      label: `Stage${all}`,
      icon: Plus,
      keys: 'Space',
      run: () => stageAll(projectId, paths),
    },
    section === 'staged' && {
      label: `Unstage${all}`,
      icon: Minus,
      keys: 'Space',
      run: () => unstageAll(projectId, paths),
    },
    section === 'conflicts' &&
      file && { label: 'Mark as resolved', icon: Plus, keys: 'Space', run: () => stageAll(projectId, paths) },
  ];
  return actions.filter((action) => typeof action === 'object');
}
