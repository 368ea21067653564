import { SPACE_COLORS, type Space } from '@protocol/workbench/spaces.ts';
import { AppWindow, ArrowDown, ArrowUp, Layers, Palette, Pencil, X } from 'lucide-react';
import { createElement } from 'react';
import { call } from '@/_client/index.ts';
import { capitalize, confirm, formatCount, type MenuEntry, prompt, quickPick } from '@/_ui/index.ts';
import type { Command } from '../contributions.ts';
import { Swatch } from '../frame/space-mark.tsx';
import { mayClose } from '../state/panes.ts';
import { switchSpace } from '../state/spaces.ts';
import { useShell } from '../state/store.ts';
import { ALT } from './tabs.ts';

const allSpaces = (): Space[] => useShell.getState().spaces ?? [];
const indexOf = ({ spaceId }: Space): number => allSpaces().findIndex((space) => space.spaceId === spaceId);

async function create(): Promise<void> {
  const name = await prompt({ title: 'New space', label: 'Name', placeholder: 'Research', confirmLabel: 'Create' });
  if (name) switchSpace((await call('space_create', { name })).spaceId);
}

async function rename({ spaceId, name: initialValue }: Space): Promise<void> {
  const name = await prompt({ title: 'Rename space', label: 'Name', initialValue, confirmLabel: 'Rename' });
  if (name) await call('space_update', { spaceId, name });
}

async function recolor({ spaceId }: Space): Promise<void> {
  const items = SPACE_COLORS.map((value) => ({
    value,
    label: capitalize(value),
    icon: createElement(Swatch, { color: value }),
  }));
  const color = await quickPick({ placeholder: 'Choose a colour', items });
  if (color) await call('space_update', { spaceId, color });
}

async function close({ spaceId, name, projectId }: Space): Promise<void> {
  const { panes } = await call('space_get', { spaceId });
  const description = `Its ${formatCount(panes.length, 'tab')} will close, and its terminals and dev servers stop. No files are deleted.`;
  const question = { title: `Close “${name}”?`, description, confirmLabel: 'Close space', isDanger: true };
  if (panes.length > 0 && !((await confirm(question)) && (await mayClose(panes, projectId)))) return;
  await call('space_close', { spaceId });
}

function shift(space: Space, by: number): Promise<unknown> {
  return call('space_update', { spaceId: space.spaceId, position: indexOf(space) + by });
}

function step(space: Space, by: number): void {
  switchSpace((allSpaces().at((indexOf(space) + by) % allSpaces().length) ?? space).spaceId);
}

interface SpaceAction extends Pick<Command, 'id' | 'title' | 'icon' | 'keys'> {
  when?(space: Space): boolean;
  run(space: Space): unknown;
}

const menuActions: SpaceAction[] = [
  { id: 'space.rename', title: 'Rename space…', icon: Pencil, run: rename },
  { id: 'space.color', title: 'Change colour…', icon: Palette, run: recolor },
  {
    id: 'space.moveUp',
    title: 'Move up',
    icon: ArrowUp,
    when: (space) => indexOf(space) > 0,
    run: (space) => shift(space, -1),
  },
  {
    id: 'space.moveDown',
    title: 'Move down',
    icon: ArrowDown,
    when: (space) => indexOf(space) < allSpaces().length - 1,
    run: (space) => shift(space, 1),
  },
  {
    id: 'space.openWindow',
    title: 'Open in a new window',
    icon: AppWindow,
    run: ({ spaceId }) => open(`/#space=${spaceId}`, '_blank', 'noopener'),
  },
  { id: 'space.close', title: 'Close space', icon: X, run: close },
];

const stepActions: SpaceAction[] = [
  { id: 'space.next', title: 'Next space', keys: `${ALT}+Shift+]`, run: (space) => step(space, 1) },
  { id: 'space.previous', title: 'Previous space', keys: `${ALT}+Shift+[`, run: (space) => step(space, -1) },
];

export function spaceMenu(space: Space): MenuEntry[] {
  return menuActions.flatMap(({ id, title: label, icon, when, run }): MenuEntry[] => [
    id === 'space.close' && 'separator',
    { label, icon, disabled: when && !when(space), run: () => run(space) },
  ]);
}

function onShownSpace<Result>(act: (space: Space) => Result): Result | undefined {
  const { space } = useShell.getState();
  return space && act(space);
}

export const spaceCommands: Command[] = [
  { id: 'space.new', title: 'New empty space…', icon: Layers, run: create },
  ...[...menuActions, ...stepActions].map(
    ({ when = () => true, run, ...action }): Command => ({
      ...action,
      when: () => onShownSpace(when) ?? false,
      run: () => onShownSpace(run),
    }),
  ),
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map(
    (number): Command => ({
      id: `space.show${number}`,
      title: `Go to space ${number}`,
      keys: `${ALT}+${number}`,
      isHidden: true,
      when: () => allSpaces().length >= number,
      run: () => switchSpace(allSpaces()[number - 1]?.spaceId ?? ''),
    }),
  ),
];
