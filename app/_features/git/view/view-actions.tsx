import { Ellipsis, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton, commandEntry } from '@/_shell/index.ts';
import { IconButton, Menu, type MenuEntry } from '@/_ui/index.ts';
import { usePreferences } from '../preferences.ts';
import { useRepository } from '../state.ts';

const GROUPS = [
  ['fetch', 'pull', 'push', 'forcePush'],
  ['switchBranch', 'createBranch', 'merge', 'deleteBranch'],
  ['stash', 'popStash', 'createWorktree'],
];

function entries(): MenuEntry[] {
  const { isTree } = usePreferences.getState();
  return [
    ...GROUPS.flatMap((names): MenuEntry[] => [...names.map((name) => commandEntry(`git.${name}`)), 'separator']),
    commandEntry('git.refresh'),
    { label: 'Group by folder', checked: isTree, run: () => usePreferences.setState({ isTree: !isTree }) },
  ];
}

export default function ViewActions({ projectId }: { projectId: string }): ReactNode {
  if (!useRepository(projectId)) return null;
  return (
    <>
      <CommandButton command="git.showLog" icon={ScrollText} label="History" />
      <Menu items={entries} align="end">
        <IconButton icon={Ellipsis} label="More git actions" />
      </Menu>
    </>
  );
}
