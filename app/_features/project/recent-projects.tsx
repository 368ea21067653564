import { Folder, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { formatRelativeTime, IconButton, ListRow, tryTo } from '@/_ui/index.ts';
import { openProject } from './open-project.ts';

const MAX_SHOWN = 6;

export default function RecentProjects(): ReactNode {
  const projects = useCollection('projects')?.toSorted((a, b) => b.openedAt - a.openedAt);
  if (!projects?.length) return null;
  return (
    <section data-rows className="-mx-3">
      <h3 className="mb-2 px-3 font-medium text-muted text-sm">Recent projects</h3>
      {projects.slice(0, MAX_SHOWN).map(({ projectId, name, path, openedAt }) => (
        <ListRow
          key={projectId}
          icon={<Folder className="text-faint" />}
          detail={path}
          trailing={formatRelativeTime(openedAt)}
          actions={
            <IconButton
              size="xs"
              icon={X}
              label={`Forget ${name}`}
              onClick={() => tryTo(`forget ${name}`, call('project_forget', { projectId }))}
            />
          }
          onClick={() => tryTo(`open ${name}`, openProject(path))}
        >
          {name}
        </ListRow>
      ))}
    </section>
  );
}
