import { CircleStop, FolderPlus, GitBranch, ListVideo, Play, RotateCw, Settings2 } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import type { Command, Feature } from '@/_shell/index.ts';
import { applyToRunning, editConfigurations, pickAndRun, run, useDialog } from './actions.ts';
import { RunButton } from './run-button.tsx';

const ConfigurationsDialog = lazy(() => import('./configurations-dialog.tsx'));
const NewProjectDialog = lazy(() => import('./new-project-dialog.tsx'));

function Dialogs(): ReactNode {
  const { dialog } = useDialog();
  const close = (): void => useDialog.setState({ dialog: undefined });
  if (dialog?.type === 'configurations') return <ConfigurationsDialog projectId={dialog.projectId} onClose={close} />;
  return dialog && <NewProjectDialog source={dialog.source} onClose={close} />;
}

function inProject(
  work: (projectId: string, args?: Record<string, unknown>) => unknown,
): Pick<Command, 'when' | 'run'> {
  return {
    when: ({ projectId }) => projectId !== null,
    run: ({ projectId }, args) => projectId && work(projectId, args),
  };
}

export const feature: Feature = {
  commands: [
    {
      id: 'run.start',
      title: 'Run the project',
      icon: Play,
      keys: 'Mod+Alt+R',
      ...inProject((id, args) => run(id, args?.name as string | undefined)),
    },
    { id: 'run.pick', category: 'Run', title: 'Run a script…', icon: ListVideo, ...inProject(pickAndRun) },
    {
      id: 'run.restart',
      category: 'Run',
      title: 'Restart',
      icon: RotateCw,
      keys: 'Mod+Alt+Shift+R',
      ...inProject((id) => applyToRunning(id, 'process_restart')),
    },
    {
      id: 'run.stop',
      category: 'Run',
      title: 'Stop',
      icon: CircleStop,
      keys: 'Mod+Alt+.',
      ...inProject((id) => applyToRunning(id, 'process_stop')),
    },
    {
      id: 'run.configure',
      category: 'Run',
      title: 'Edit configurations…',
      icon: Settings2,
      ...inProject(editConfigurations),
    },
    {
      id: 'project.new',
      title: 'New project…',
      icon: FolderPlus,
      run: () => useDialog.setState({ dialog: { type: 'new-project', source: 'static' } }),
    },
    {
      id: 'project.clone',
      title: 'Clone a repository…',
      icon: GitBranch,
      run: () => useDialog.setState({ dialog: { type: 'new-project', source: 'clone' } }),
    },
  ],
  titleItems: [{ id: 'run', order: 10, component: RunButton }],
  settingsPages: [{ id: 'run', title: 'Run', icon: Play, order: 35 }],
  welcomeActions: [
    {
      title: 'New project',
      description: 'Start from a template, and see it run.',
      icon: FolderPlus,
      order: 0,
      command: 'project.new',
    },
    {
      title: 'Clone a repository',
      description: 'Get a project from git.',
      icon: GitBranch,
      order: 20,
      command: 'project.clone',
    },
  ],
  overlays: [Dialogs],
};
