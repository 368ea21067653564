import type { IDockviewHeaderActionsProps } from 'dockview-react';
import { Ellipsis, Maximize2, Minimize2, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IconButton, Menu, type MenuEntry } from '@/_ui/index.ts';
import { commandEntry, useShortcut } from '../state/commands.ts';
import { contributions } from '../state/registry.ts';
import { useShell } from '../state/store.ts';
import { tabMenu } from './tab.tsx';

const newTabMenu = (): MenuEntry[] => [
  ...contributions('commands').map(({ id, opensTab }) => opensTab && commandEntry(id)),
  'separator',
  ...['palette.open', 'tab.reopen'].map(commandEntry),
];

/** The buttons at the end of a tab strip. */
export function GroupActions({ api, containerApi, group }: IDockviewHeaderActionsProps): ReactNode {
  const isSplit = useShell(({ layout }) => !!layout?.root && 'children' in layout.root);
  const keys = useShortcut('tab.maximize');
  const [isMaximized, setMaximized] = useState(false);
  useEffect(() => {
    // Reading the layout restores the group for a moment, so the answer is taken afterwards.
    const listener = containerApi.onDidMaximizedGroupChange(() =>
      queueMicrotask(() => setMaximized(api.isMaximized())),
    );
    return () => listener.dispose();
  }, [api, containerApi]);
  return (
    <div className="flex h-full items-center gap-0.5 px-1.5">
      <Menu items={newTabMenu} align="end">
        <IconButton icon={Plus} label="New tab" />
      </Menu>
      {isSplit && (
        <IconButton
          icon={isMaximized ? Minimize2 : Maximize2}
          label={isMaximized ? 'Restore the group' : 'Maximise the group'}
          keys={keys}
          onClick={() => (isMaximized ? api.exitMaximized() : api.maximize())}
        />
      )}
      <Menu items={() => [commandEntry('tab.list'), 'separator', ...tabMenu(group.activePanel)]} align="end">
        <IconButton icon={Ellipsis} label="Tab actions" />
      </Menu>
    </div>
  );
}
