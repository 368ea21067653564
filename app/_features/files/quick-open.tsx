import { baseName, parentOf } from '@protocol/paths.ts';
import { call } from '@/_client/index.ts';
import { openFile } from '@/_features/editor/index.tsx';
import type { PaletteItem, PaletteSource } from '@/_shell/index.ts';
import { FileIcon } from '@/_ui/index.ts';

/** Finds files by name. `name:12` and `name:12:5` open at that place. */
export const quickOpen: PaletteSource = {
  id: 'files',
  title: 'Files',
  when: ({ projectId }) => projectId !== null,
  async search(typed, { projectId }, signal): Promise<PaletteItem[]> {
    const [, query = '', line, column] = /^(.*?)(?::(\d*)(?::(\d*))?)?$/s.exec(typed.trim()) ?? [];
    const { files } = await call('workspace_find_files', { projectId: projectId ?? '', query }, { signal });
    return files.map(({ path }) => ({
      id: path,
      label: baseName(path),
      detail: parentOf(path),
      icon: <FileIcon path={path} />,
      hint: line && `Line ${line}`,
      run: () => openFile(path, line ? { line: Number(line), column: Number(column || 1) } : {}),
    }));
  },
};
