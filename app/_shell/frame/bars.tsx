import { ChevronDown, PanelLeft, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Boundary, Button, Kbd, Logo, Menu, type MenuEntry } from '@/_ui/index.ts';
import { CommandButton } from '../command-button.tsx';
import { spaceMenu } from '../commands/spaces.ts';
import type { BarItem } from '../contributions.ts';
import { commandEntry, useShortcut } from '../state/commands.ts';
import { contributions } from '../state/registry.ts';
import { showPalette, useProjectId, useSpace } from '../state/store.ts';
import { ConnectionStatus } from './connection.tsx';

function Items({ items }: { items: readonly BarItem[] }): ReactNode {
  const projectId = useProjectId();
  return items.map(({ id, component: Item }) => (
    <Boundary key={`${id} ${projectId}`} isQuiet>
      <Item projectId={projectId} />
    </Boundary>
  ));
}

const appMenu = (): MenuEntry[] => [
  ...['project.open', 'project.new'].map(commandEntry),
  'separator',
  ...['palette.commands', 'settings.open', 'settings.shortcuts', 'view.toggleTheme'].map(commandEntry),
  'separator',
  ...['debug.open', 'debug.bugReport'].map(commandEntry),
];

export function TitleBar({ hasItems }: { hasItems: boolean }): ReactNode {
  const space = useSpace();
  const keys = useShortcut('palette.open');
  return (
    <header data-part="" className="flex h-10 shrink-0 items-center gap-3">
      <div className="flex min-w-0 flex-1 items-center">
        <Menu items={appMenu}>
          <button
            type="button"
            aria-label="Berth menu"
            className="mx-2 grid size-8 shrink-0 place-items-center rounded-lg hover:bg-hover"
          >
            <Logo className="size-5" />
          </button>
        </Menu>
        {space?.projectId && (
          <CommandButton command="view.toggleSidebar" icon={PanelLeft} label="Toggle sidebar" size="md" />
        )}
        <h1 className="flex min-w-0 font-medium">
          {space ? (
            <Menu items={() => spaceMenu(space)}>
              <Button variant="ghost" aria-label={`${space.name} menu`} className="min-w-0 shrink! px-2!">
                <span className="truncate text-fg">{space.name}</span>
                <ChevronDown className="size-3 text-faint" />
              </Button>
            </Menu>
          ) : (
            'Berth'
          )}
        </h1>
      </div>
      <button
        type="button"
        aria-label="Go to anything"
        onClick={() => showPalette()}
        className="flex h-7 w-[min(380px,30vw)] items-center gap-2 rounded-md border bg-surface pr-1 pl-2 text-faint transition-colors hover:border-line-strong"
      >
        <Search className="size-3.5" />
        <span className="flex-1 truncate text-left">Go to anything</span>
        {keys && <Kbd keys={keys} className="pointer-coarse:hidden" />}
      </button>
      <div className="flex flex-1 items-center justify-end gap-1 *:last:mr-2">
        {hasItems && <Items items={contributions('titleItems')} />}
      </div>
    </header>
  );
}

export function StatusBar({ hasItems }: { hasItems: boolean }): ReactNode {
  const items = hasItems ? contributions('statusItems') : [];
  return (
    <footer data-part="" className="flex h-7 shrink-0 items-center gap-0.5 px-2 py-0.5 text-sm">
      <ConnectionStatus />
      <Items items={items.filter((item) => item.side !== 'right')} />
      <span className="flex-1" />
      <Items items={items.filter((item) => item.side === 'right')} />
    </footer>
  );
}
