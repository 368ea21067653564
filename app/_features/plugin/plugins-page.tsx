import type { Plugin } from '@protocol/access/plugin.ts';
import { ACCESS_WORDING, itemsOf } from '@protocol/access/plugin-access.ts';
import { Ellipsis } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCollection, useQuery } from '@/_client/index.ts';
import { runCommand } from '@/_shell/index.ts';
import {
  Badge,
  Button,
  confirm,
  IconButton,
  Loading,
  Menu,
  SettingsForm,
  SettingsRow,
  SettingsSection,
  Switch,
  toast,
  tryTo,
} from '@/_ui/index.ts';
import { ApprovalDialog } from './approval-dialog.tsx';

async function uninstall({ pluginId, name }: Plugin): Promise<void> {
  const description = 'Its stored data and all that you approved for it are deleted too.';
  if (await confirm({ title: `Uninstall ${name}?`, description, confirmLabel: 'Uninstall', isDanger: true }))
    await call('plugin_uninstall', { pluginId });
}

function PluginRow({
  plugin,
  onReview,
  onUpdate,
}: {
  plugin: Plugin;
  onReview(): void;
  onUpdate(): unknown;
}): ReactNode {
  const { pluginId, name, version, description, status, approved, isServedLive } = plugin;
  const granted = itemsOf(approved).map((item) => ACCESS_WORDING[item].title);
  return (
    <SettingsRow
      title={
        <>
          {name}
          <span className="font-normal text-faint text-sm">{version}</span>
          {isServedLive && <Badge>Dev server</Badge>}
          {status === 'needs-approval' && <Badge tone="warning">Needs approval</Badge>}
        </>
      }
      description={
        <>
          <p>{description}</p>
          {status !== 'needs-approval' && (
            <p className="mt-0.5 text-faint">Approved: {granted.join(' · ') || 'nothing'}</p>
          )}
        </>
      }
    >
      {status === 'enabled' && (
        <Button aria-label={`Open ${name}`} onClick={() => runCommand(`plugin.open.${pluginId}`)}>
          Open
        </Button>
      )}
      {status === 'needs-approval' ? (
        <Button variant="primary" aria-label={`Review ${name}`} onClick={onReview}>
          Review…
        </Button>
      ) : (
        <Switch
          aria-label={`Enable ${name}`}
          checked={status === 'enabled'}
          onChange={(isOn) => tryTo('change the plugin', call(isOn ? 'plugin_enable' : 'plugin_disable', { pluginId }))}
        />
      )}
      <Menu
        align="end"
        items={[
          { label: 'Change access…', run: onReview },
          { label: 'Update from its source', run: onUpdate },
          'separator',
          { label: 'Uninstall…', isDanger: true, run: () => uninstall(plugin) },
        ]}
      >
        <IconButton icon={Ellipsis} label={`More for ${name}`} />
      </Menu>
    </SettingsRow>
  );
}

export default function PluginsPage(): ReactNode {
  const plugins = useCollection('plugins');
  const bundled = useQuery('plugin_bundled', {}).data?.plugins ?? [];
  const [reviewedId, setReviewedId] = useState<string>();
  const reviewed = plugins?.find(({ pluginId }) => pluginId === reviewedId);
  const offered = bundled.filter((each) => plugins?.every(({ pluginId }) => pluginId !== each.pluginId));
  const install = async (source: string): Promise<void> => {
    const { pluginId, name, version, status } = await call('plugin_install', { source });
    if (status === 'needs-approval') setReviewedId(pluginId);
    else toast(`Installed ${name} ${version}`, { tone: 'success' });
  };
  return (
    <>
      <SettingsSection title="Installed" description="A plugin is a web app in a tab. It can do only what you approve.">
        {!plugins && <Loading />}
        {plugins?.length === 0 && (
          <SettingsRow title="No plugins" description="Install one below, or start your own with New project." />
        )}
        {plugins?.map((plugin) => (
          <PluginRow
            key={plugin.pluginId}
            plugin={plugin}
            onReview={() => setReviewedId(plugin.pluginId)}
            onUpdate={() => install(plugin.source)}
          />
        ))}
      </SettingsSection>
      {offered.length > 0 && (
        <SettingsSection title="Included with Berth">
          {offered.map(({ name, description, source }) => (
            <SettingsRow key={source} title={name} description={description}>
              <Button aria-label={`Install ${name}`} onClick={() => tryTo(`install ${name}`, install(source))}>
                Install
              </Button>
            </SettingsRow>
          ))}
        </SettingsSection>
      )}
      <SettingsSection
        title="Install or update"
        description="From a folder, a .tgz or a dev server on the machine that runs Berth."
      >
        <SettingsForm
          label="Folder, archive or dev server"
          placeholder="~/my-plugin, ~/my-plugin-1.0.0.tgz or http://localhost:5173"
          confirmLabel="Install"
          onAdd={install}
        />
      </SettingsSection>
      {reviewed && (
        <ApprovalDialog key={reviewed.revision} plugin={reviewed} onClose={() => setReviewedId(undefined)} />
      )}
    </>
  );
}
