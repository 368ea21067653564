import type { FoundFile } from '@protocol/files/find-files.ts';
import { baseName, parentOf } from '@protocol/files/paths.ts';
import { useEffect } from 'react';
import { openFile } from '@/_features/editor/index.tsx';
import { type PaletteItem, type PaletteSource, useProjectId } from '@/_shell/index.ts';
import { FileIcon } from '@/_ui/index.ts';

/** After the file tree and the editor have had the network and the processor. */
const PREFETCH_DELAY_MS = 2000;

let fileList: typeof import('./file-list.ts') | undefined;

async function loadFileList(): Promise<NonNullable<typeof fileList>> {
  fileList ??= await import('./file-list.ts');
  return fileList;
}

function parse(typed: string): { query: string; itemOf(file: FoundFile): PaletteItem } {
  const [, query = '', line, column] = /^(.*?)(?::(\d*)(?::(\d*))?)?$/s.exec(typed.trim()) ?? [];
  const itemOf = ({ path }: FoundFile): PaletteItem => ({
    id: path,
    label: baseName(path),
    detail: parentOf(path),
    icon: <FileIcon path={path} />,
    hint: line && `Line ${line}`,
    run: () => openFile(path, line ? { line: Number(line), column: Number(column || 1) } : {}),
  });
  return { query, itemOf };
}

/** Finds files by name. `name:12` and `name:12:5` open at that place. */
export const quickOpen: PaletteSource = {
  id: 'files',
  title: 'Files',
  when: ({ projectId }) => projectId !== null,
  atOnce(typed, { projectId }): PaletteItem[] | undefined {
    const { query, itemOf } = parse(typed);
    return fileList?.findAtOnce(projectId ?? '', query)?.map(itemOf);
  },
  async search(typed, { projectId }, signal): Promise<PaletteItem[]> {
    const { query, itemOf } = parse(typed);
    return (await (await loadFileList()).find(projectId ?? '', query, signal)).map(itemOf);
  },
};

export function PrefetchFileList(): null {
  const projectId = useProjectId();
  useEffect(() => {
    if (!projectId) return;
    const prefetch = async (): Promise<unknown> => (await loadFileList()).find(projectId);
    // What fails here is tried again, and reported, by the first query.
    const timer = setTimeout(() => prefetch().catch(() => {}), PREFETCH_DELAY_MS);
    return () => clearTimeout(timer);
  }, [projectId]);
  return null;
}
