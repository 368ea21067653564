import type { Space } from '@protocol/workbench/spaces.ts';
import clsx from 'clsx';
import { Plus, Settings } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { IconButton, Menu, showMenu, tryTo } from '@/_ui/index.ts';
import { CommandButton } from '../command-button.tsx';
import { spaceMenu } from '../commands/spaces.ts';
import { commandEntry, useShortcut } from '../state/commands.ts';
import { switchSpace } from '../state/spaces.ts';
import { useShell } from '../state/store.ts';
import { SpaceMark } from './space-mark.tsx';

const DRAG_TYPE = 'application/x-berth-space';

function SpaceButton({ space, position }: { space: Space; position: number }): ReactNode {
  const isActive = useShell((state) => state.space?.spaceId === space.spaceId);
  const [isDropTarget, setDropTarget] = useState(false);
  return (
    <button
      type="button"
      draggable
      aria-label={space.name}
      aria-current={isActive}
      data-tip={space.name}
      data-tip-keys={useShortcut(`space.show${position + 1}`)}
      data-tip-side="right"
      className={clsx('group shrink-0 rounded-lg outline-offset-1', isDropTarget && 'outline-2 outline-accent-text')}
      onClick={() => switchSpace(space.spaceId)}
      onContextMenu={(event) => showMenu(event, [{ heading: space.name }, ...spaceMenu(space)])}
      onDragStart={(event) => event.dataTransfer.setData(DRAG_TYPE, space.spaceId)}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes(DRAG_TYPE)) return;
        event.preventDefault();
        setDropTarget(true);
      }}
      onDragLeave={() => setDropTarget(false)}
      onDrop={(event) => {
        setDropTarget(false);
        void tryTo(
          'move the space',
          call('space_update', { spaceId: event.dataTransfer.getData(DRAG_TYPE), position }),
        );
      }}
    >
      <SpaceMark space={space} isActive={isActive} />
    </button>
  );
}

export function Rail(): ReactNode {
  const spaces = useShell((state) => state.spaces);
  return (
    <nav aria-label="Spaces" data-part="" className="flex w-12 shrink-0 flex-col items-center pb-1">
      <div className="flex min-h-0 w-full flex-1 flex-col items-center gap-2 overflow-y-auto py-1 [scrollbar-width:none]">
        {spaces?.map((space, position) => (
          <SpaceButton key={space.spaceId} space={space} position={position} />
        ))}
        <Menu items={() => ['project.open', 'project.new', 'space.new'].map(commandEntry)}>
          <IconButton icon={Plus} label="Add a space" size="md" data-tip-side="right" />
        </Menu>
      </div>
      <CommandButton command="settings.open" icon={Settings} label="Settings" size="md" data-tip-side="right" />
    </nav>
  );
}
