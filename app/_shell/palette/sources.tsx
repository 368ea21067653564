import { Command as CommandIcon } from 'lucide-react';
import { FileIcon, Kbd } from '@/_ui/index.ts';
import { filterItems } from '@/_ui/overlays/host/index.tsx';
import type { PaletteItem, PaletteSource } from '../contributions.ts';
import { Swatch } from '../frame/space-mark.tsx';
import { applies, fullTitle, keysOf, runCommand } from '../state/commands.ts';
import { activatePane } from '../state/panes.ts';
import { contributions, paneKind } from '../state/registry.ts';
import { switchSpace } from '../state/spaces.ts';
import { useShell } from '../state/store.ts';

const RECENT_KEY = 'berth.recentCommands';
const MAX_RECENT = 8;
/** In a search of everything, each of the shell's own sources gives at most this many. */
const FEW = 5;

const recentCommands = (): string[] => localStorage.getItem(RECENT_KEY)?.split(' ') ?? [];

/** Sorts by place in `ids`, with the others after. */
function byRecency(ids: string[]): (first: PaletteItem, second: PaletteItem) => number {
  const rank = ({ id }: PaletteItem): number => (ids.includes(id) ? ids.indexOf(id) : ids.length);
  return (first, second) => rank(first) - rank(second);
}

function commandItems(): PaletteItem[] {
  return contributions('commands')
    .filter((command) => !command.isHidden && command.id !== 'palette.commands' && applies(command))
    .map((command): PaletteItem => {
      const { id, icon: Glyph } = command;
      const [keys] = keysOf(command);
      const run = (): Promise<unknown> => {
        localStorage.setItem(RECENT_KEY, [...new Set([id, ...recentCommands()])].slice(0, MAX_RECENT).join(' '));
        return runCommand(id);
      };
      return {
        id,
        label: fullTitle(command),
        icon: Glyph ? <Glyph /> : <span />,
        hint: keys && <Kbd keys={keys} />,
        run,
      };
    })
    .sort((first, second) => first.label.localeCompare(second.label))
    .sort(byRecency(recentCommands()));
}

/** The last-used tab comes first and the active one last, so that Enter goes back. */
function tabItems(): PaletteItem[] {
  const { panes, layout, activePaneId, dock } = useShell.getState();
  return panes
    .map(({ paneId, kind, key, title }): PaletteItem => {
      const Glyph = paneKind(kind)?.icon ?? CommandIcon;
      const isFile = key === title || key.endsWith(`/${title}`);
      return {
        id: paneId,
        label: dock?.getPanel(paneId)?.title ?? title,
        icon: isFile ? <FileIcon path={key} /> : <Glyph />,
        run: () => activatePane(paneId),
      };
    })
    .sort(byRecency(layout?.recentPaneIds ?? []))
    .sort((first, second) => Number(first.id === activePaneId) - Number(second.id === activePaneId));
}

function spaceItems(): PaletteItem[] {
  const { spaces = [], space: shown } = useShell.getState();
  return spaces
    .filter((space) => space.spaceId !== shown?.spaceId)
    .map(({ spaceId, name, color }) => ({
      id: spaceId,
      label: name,
      icon: <Swatch color={color} />,
      run: () => switchSpace(spaceId),
    }));
}

function listed(id: string, title: string, items: () => PaletteItem[], prefix?: string): PaletteSource {
  return { id, title, prefix, atOnce: (query) => filterItems(items(), query).slice(0, prefix ? undefined : FEW) };
}

export function paletteSources(): PaletteSource[] {
  return [
    listed('allCommands', 'Commands', commandItems, '>'),
    listed('allTabs', 'Tabs', tabItems, '%'),
    listed('tabs', 'Open tabs', tabItems),
    ...contributions('paletteSources'),
    listed('spaces', 'Spaces', spaceItems),
    listed('commands', 'Commands', commandItems),
  ];
}
