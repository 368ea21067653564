import type { CustomTool } from '@protocol/agents/connectors.ts';
import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { useProjectId } from '@/_shell/index.ts';
import { Badge, Button, confirm, IconButton, Loading, SettingsRow, SettingsSection, tryTo } from '@/_ui/index.ts';
import { Offers } from './offers.tsx';
import { ServerDialog } from './server-dialog.tsx';
import { ServerRow } from './server-row.tsx';
import { ToolDialog } from './tool-dialog.tsx';

async function removeTool(name: string): Promise<void> {
  if (await confirm({ title: `Remove custom_${name}?`, confirmLabel: 'Remove', isDanger: true }))
    await call('connector_tool_remove', { name });
}

export default function ConnectorsPage(): ReactNode {
  const projectId = useProjectId();
  const connectors = useCollection('connectors');
  const tools = useCollection('customTools');
  const [dialog, setDialog] = useState<'server' | { tool?: CustomTool }>();
  const close = (): void => setDialog(undefined);
  if (!connectors || !tools) return <Loading />;
  return (
    <>
      <SettingsSection
        title="MCP servers"
        description="Agents use their tools with the same permission cards and audit as Berth's own."
        actions={
          <Button icon={Plus} onClick={() => setDialog('server')}>
            Add server
          </Button>
        }
      >
        {connectors.length === 0 && (
          <SettingsRow title="No servers" description="Connect an issue tracker, a database or your docs." />
        )}
        {connectors.map((connector) => (
          <ServerRow key={connector.name} connector={connector} />
        ))}
      </SettingsSection>
      {projectId && <Offers key={projectId} projectId={projectId} />}
      <SettingsSection
        title="Your own tools"
        description="A command or a request of yours. What an agent fills in is passed as data."
        actions={
          <Button icon={Plus} onClick={() => setDialog({})}>
            Define tool
          </Button>
        }
      >
        {tools.length === 0 && (
          <SettingsRow title="No tools of your own" description="Let agents run a script of yours, or call an API." />
        )}
        {tools.map((tool) => (
          <SettingsRow
            key={tool.name}
            title={
              <>
                custom_{tool.name} <Badge>{tool.url ? tool.method : 'Shell'}</Badge>
              </>
            }
            description={tool.description}
          >
            <IconButton icon={Pencil} label={`Edit ${tool.name}`} onClick={() => setDialog({ tool })} />
            <IconButton
              icon={Trash2}
              label={`Remove ${tool.name}`}
              onClick={() => tryTo('remove the tool', removeTool(tool.name))}
            />
          </SettingsRow>
        ))}
      </SettingsSection>
      {dialog === 'server' ? (
        <ServerDialog onClose={close} />
      ) : (
        dialog && <ToolDialog tool={dialog.tool} onClose={close} />
      )}
    </>
  );
}
