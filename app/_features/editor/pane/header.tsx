import { baseName, parentOf } from '@protocol/files/paths.ts';
import { ChevronRight, History } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { FileIcon, IconButton, quickPick, Toolbar } from '@/_ui/index.ts';
import type { ProjectFile } from '../monaco/api.ts';
import { openFile, openHistory } from '../open.ts';

/** Lets the user walk from a folder to a file. */
async function browse(projectId: string, folder: string): Promise<void> {
  const items = call('workspace_list', { projectId, path: folder || '.', limit: 5000 }).then(({ entries }) => [
    ...(folder
      ? [{ value: { path: parentOf(folder), isFolder: true }, label: '..', icon: <FileIcon path="" isFolder /> }]
      : []),
    ...entries.map(({ path, kind }) => {
      const value = { path, isFolder: kind === 'folder' };
      return { value, label: baseName(path), icon: <FileIcon {...value} /> };
    }),
  ]);
  const picked = await quickPick({ placeholder: `Open in ${folder || 'the project'}`, items });
  if (picked) await (picked.isFolder ? browse(projectId, picked.path) : openFile(picked.path));
}

/** The breadcrumbs, and the pane's controls after them. */
export function Header({
  file: { projectId, path },
  children,
}: {
  file: ProjectFile;
  children?: ReactNode;
}): ReactNode {
  const names = path.split('/');
  const crumbs = names.map((name, index) => ({ name, path: names.slice(0, index + 1).join('/') }));
  return (
    <Toolbar>
      <nav
        aria-label={`Path of ${path}`}
        className="flex min-w-0 flex-1 items-center overflow-hidden text-faint text-sm"
      >
        {crumbs.map((crumb, index) => {
          const isFile = crumb.path === path;
          return (
            <Fragment key={crumb.path}>
              {index > 0 && <ChevronRight className="size-3 shrink-0" />}
              <button
                type="button"
                aria-current={isFile ? 'page' : undefined}
                onClick={() => browse(projectId, isFile ? parentOf(path) : crumb.path)}
                className="h-5 min-w-6 truncate rounded-sm px-1 -outline-offset-1 hover:bg-hover hover:text-fg aria-[current]:max-w-full aria-[current]:shrink-0 aria-[current]:text-muted"
              >
                {crumb.name}
              </button>
            </Fragment>
          );
        })}
      </nav>
      {children}
      <IconButton icon={History} label="Local history" onClick={() => openHistory(path)} />
    </Toolbar>
  );
}
