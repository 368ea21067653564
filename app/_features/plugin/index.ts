import { PLUGIN_PANE } from '@protocol/access/plugin-access.ts';
import { Puzzle } from 'lucide-react';
import { lazy, useEffect } from 'react';
import { readCollection, watchCollection } from '@/_client/index.ts';
import { type Command, type Feature, openPane, runCommand } from '@/_shell/index.ts';

const manage: Command = {
  id: 'plugin.manage',
  title: 'Manage plugins',
  icon: Puzzle,
  run: () => runCommand('settings.open', { page: 'plugins' }),
};

/** Each enabled plugin has a command that opens its tab, and those of its manifest. */
function pluginCommands(): Command[] {
  const enabled = [...(readCollection('plugins')?.values() ?? [])].filter(({ status }) => status === 'enabled');
  return enabled.flatMap(({ pluginId, name, commands }) => {
    const open = (reveal?: { command: string }): unknown =>
      openPane({ kind: PLUGIN_PANE, key: pluginId, title: name, reveal });
    return [
      {
        id: `plugin.open.${pluginId}`,
        title: `Open ${name}`,
        category: 'Plugin',
        icon: Puzzle,
        opensTab: true,
        run: () => open(),
      },
      ...commands.map(({ id, title }) => ({
        id: `plugin.run.${pluginId}:${id}`,
        title,
        category: name,
        icon: Puzzle,
        run: () => open({ command: id }),
      })),
    ];
  });
}

function KeepPluginsMirrored(): null {
  useEffect(() => watchCollection('plugins', undefined, () => {}), []);
  return null;
}

export const feature: Feature = {
  panes: [{ kind: PLUGIN_PANE, icon: Puzzle, component: lazy(() => import('./plugin-pane.tsx')) }],
  get commands() {
    return [manage, ...pluginCommands()];
  },
  overlays: [KeepPluginsMirrored],
  settingsPages: [
    {
      id: 'plugins',
      title: 'Plugins',
      icon: Puzzle,
      order: 48,
      keywords: 'extensions install accessibility audit',
      component: lazy(() => import('./plugins-page.tsx')),
    },
  ],
};
