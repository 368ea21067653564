import { Puzzle, RotateCw, ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useItem } from '@/_client/index.ts';
import { type PaneProps, runCommand } from '@/_shell/index.ts';
import { Badge, Button, EmptyState, IconButton, Loading, Toolbar, ToolbarTitle, tryTo } from '@/_ui/index.ts';
import { ApprovalDialog } from './approval-dialog.tsx';
import { PluginFrame } from './plugin-frame.tsx';

export default function PluginPane(props: PaneProps): ReactNode {
  const plugin = useItem('plugins', props.pane.key);
  const [round, setRound] = useState(0);
  const [isReviewing, setReviewing] = useState(false);
  if (plugin === undefined) return <Loading />;
  if (!plugin) {
    return (
      <EmptyState icon={Puzzle} title="This plugin is not installed">
        <Button onClick={() => runCommand('plugin.manage')}>Manage plugins</Button>
      </EmptyState>
    );
  }
  const { pluginId, name, version, status, revision, isServedLive, source } = plugin;
  const reload = (): void => setRound(round + 1);
  return (
    <>
      {status === 'enabled' && (
        <>
          {/* It marks where the workbench ends and the plugin's own drawing begins. */}
          <Toolbar className="bg-panel">
            <ToolbarTitle icon={<Badge>Plugin</Badge>} detail={version}>
              {name}
              {isServedLive && ` · ${source}`}
            </ToolbarTitle>
            <IconButton icon={RotateCw} label="Reload the plugin" onClick={reload} />
            <IconButton icon={ShieldCheck} label="Change its access" onClick={() => setReviewing(true)} />
          </Toolbar>
          <PluginFrame key={`${revision} ${round}`} {...props} plugin={plugin} onReload={reload} />
        </>
      )}
      {status === 'disabled' && (
        <EmptyState icon={Puzzle} title={`${name} is disabled`}>
          <Button onClick={() => tryTo('enable the plugin', call('plugin_enable', { pluginId }))}>Enable</Button>
        </EmptyState>
      )}
      {status === 'needs-approval' && (
        <EmptyState
          icon={ShieldCheck}
          title={`${name} needs your approval`}
          description="It runs once you have chosen what it may do."
        >
          <Button variant="primary" onClick={() => setReviewing(true)}>
            Review…
          </Button>
        </EmptyState>
      )}
      {isReviewing && <ApprovalDialog key={revision} plugin={plugin} onClose={() => setReviewing(false)} />}
    </>
  );
}
