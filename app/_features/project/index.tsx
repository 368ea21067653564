import { FolderOpen } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import type { Feature } from '@/_shell/index.ts';
import { desktop } from '@/_ui/index.ts';
import { openProject, usePicker } from './open-project.ts';

export const FolderPicker = lazy(() => import('./folder-picker.tsx'));

function OpenFolder(): ReactNode {
  const { isOpen } = usePicker();
  const close = (): void => usePicker.setState({ isOpen: false });
  return (
    isOpen && (
      <FolderPicker title="Open a folder" confirmLabel="Open" showsRecent onPick={openProject} onClose={close} />
    )
  );
}

export const feature: Feature = {
  commands: [
    {
      id: 'project.open',
      title: 'Open folder…',
      icon: FolderOpen,
      keys: 'Mod+O',
      run: async (_, args) => {
        const path = args?.path ?? (await desktop?.chooseFolder());
        if (typeof path === 'string') await openProject(path);
        else if (!desktop) usePicker.setState({ isOpen: true });
      },
    },
  ],
  welcomeActions: [
    {
      title: 'Open a folder',
      description: 'Work on a project that you have.',
      icon: FolderOpen,
      order: 10,
      command: 'project.open',
    },
  ],
  welcomeSections: [lazy(() => import('./recent-projects.tsx'))],
  overlays: [OpenFolder],
};
