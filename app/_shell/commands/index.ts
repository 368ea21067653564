import { Command as CommandIcon, PanelLeft, Search, SunMoon } from 'lucide-react';
import { call } from '@/_client/index.ts';
import { currentTheme } from '@/_ui/index.ts';
import type { Command, Feature } from '../contributions.ts';
import { showView, useSidebar } from '../state/sidebar.ts';
import { currentContext, request, showPalette, useShell } from '../state/store.ts';
import { spaceCommands } from './spaces.ts';
import { tabCommands } from './tabs.ts';

const inProject: Command['when'] = ({ projectId }) => projectId !== null;

function toggleSidebar(): void {
  const { activePane } = currentContext();
  if (activePane && document.activeElement?.closest('aside')) request(activePane.paneId);
  useSidebar.setState(({ isOpen }) => ({ isOpen: !isOpen }));
}

/** Moves the keyboard among the rail, the sidebar, each group of tabs and the bars: the way out of a terminal. */
function focusNextPart(step: number): void {
  const parts = [...document.querySelectorAll<HTMLElement>('[data-part]')].filter(
    (part) => part.offsetWidth > 0 && (part.dataset.part || part.querySelector('button')),
  );
  const from = parts.findIndex((part) => part.contains(document.activeElement));
  const part = parts.at((from + step) % parts.length);
  const id = part?.dataset.part;
  if (!id) {
    part?.querySelector('button')?.focus();
    return;
  }
  useShell.getState().dock?.getPanel(id)?.api.setActive();
  request(id);
}

export function shellCommands(features: readonly Feature[]): Command[] {
  const views = features.flatMap((feature) => feature.views ?? []);
  const viewCommands: Command[] = [
    ...views.map(({ id, title, icon, keys }) => ({
      id: `view.${id}`,
      title: `Show ${title.toLowerCase()}`,
      icon,
      keys,
      when: inProject,
      run: () => showView(id),
    })),
    {
      id: 'view.toggleSidebar',
      title: 'Toggle sidebar',
      icon: PanelLeft,
      keys: 'Mod+B',
      when: inProject,
      run: toggleSidebar,
    },
    {
      id: 'view.toggleTheme',
      title: 'Toggle light and dark theme',
      icon: SunMoon,
      run: () => call('settings_set', { key: 'workbench.theme', value: currentTheme() === 'dark' ? 'light' : 'dark' }),
    },
    { id: 'view.nextPart', title: 'Focus next part', keys: 'F6', run: () => focusNextPart(1) },
    { id: 'view.previousPart', title: 'Focus previous part', keys: 'Shift+F6', run: () => focusNextPart(-1) },
  ];
  return [
    { id: 'palette.open', title: 'Go to anything…', icon: Search, keys: 'Mod+P', run: () => showPalette() },
    {
      id: 'palette.commands',
      title: 'Show all commands',
      icon: CommandIcon,
      keys: ['F1', 'Mod+Shift+P'],
      run: () => showPalette('>'),
    },
    ...viewCommands.map((command) => ({ category: 'View', ...command })),
    ...tabCommands.map((command) => ({ category: 'Tabs', ...command })),
    ...spaceCommands.map((command) => ({ category: 'Spaces', ...command })),
  ];
}
