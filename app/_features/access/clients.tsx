import type { Collections } from '@api';
import type { Mode } from '@protocol/caller.ts';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCollection, useItem } from '@/_client/index.ts';
import { useProjectId } from '@/_shell/index.ts';
import {
  Button,
  confirm,
  formatRelativeTime,
  Loading,
  type Option,
  prompt,
  Select,
  SettingsRow,
  SettingsSection,
  tryTo,
} from '@/_ui/index.ts';
import { Copyable, SecretDialog } from './secret-dialog.tsx';

type Client = Collections['clients'];

const MODES: Option<Mode>[] = [
  { value: 'readOnly', label: 'Read only' },
  { value: 'ask', label: 'Ask first' },
  { value: 'auto', label: 'Auto' },
];

function ClientRow({ client: { clientId, name, projectId, mode, createdAt } }: { client: Client }): ReactNode {
  const project = useItem('projects', projectId ?? '');
  const revoke = async (): Promise<void> => {
    const description = 'Its token stops working, and its connections end at once.';
    if (await confirm({ title: `Revoke ${name}?`, description, confirmLabel: 'Revoke', isDanger: true }))
      await call('client_revoke', { clientId });
  };
  return (
    <SettingsRow
      title={name}
      description={[project?.name, `added ${formatRelativeTime(createdAt)}`].filter(Boolean).join(' · ')}
    >
      {mode && (
        <Select
          aria-label={`Mode of ${name}`}
          value={mode}
          options={MODES}
          onChange={(next) => tryTo('change the mode', call('client_set_mode', { clientId, mode: next }))}
        />
      )}
      <Button aria-label={`Revoke ${name}`} onClick={() => tryTo('revoke the client', revoke)}>
        Revoke
      </Button>
    </SettingsRow>
  );
}

export default function Clients(): ReactNode {
  const clients = useCollection('clients');
  const projectId = useProjectId();
  const [secret, setSecret] = useState<Record<string, string>>();
  if (!clients) return <Loading />;
  const rowsOf = (kind: Client['kind']): ReactNode[] =>
    clients
      .filter((client) => client.kind === kind)
      .map((client) => <ClientRow key={client.clientId} client={client} />);
  const adder = (label: string, create: (name: string) => Promise<Record<string, string>>): ReactNode => {
    const add = async (): Promise<void> => {
      const name = await prompt({
        title: label,
        label: 'Name',
        placeholder: 'A name to know it by',
        confirmLabel: 'Create',
      });
      if (name) setSecret(await create(name));
    };
    return (
      <Button size="sm" icon={Plus} onClick={() => tryTo('make the token', add)}>
        {label}
      </Button>
    );
  };
  const scripts = rowsOf('script');
  return (
    <>
      <SettingsSection
        title="MCP clients"
        description="Outside agents. Each works in one project."
        actions={
          projectId &&
          adder('New HTTP client', async (name) => ({
            Address: `${location.origin}/mcp`,
            'Bearer token': (await call('mcp_client_create', { name, projectId })).token,
          }))
        }
      >
        {rowsOf('mcp')}
        <SettingsRow
          title="Connect an agent"
          description="Run this once, with claude, codex, cursor, gemini or opencode. You approve its first connection here."
        >
          <Copyable label="the command" text="berth mcp install claude" />
        </SettingsRow>
      </SettingsSection>
      <SettingsSection
        title="Script tokens"
        description="Each has all your authority."
        actions={adder('New token', async (name) => ({ 'Bearer token': (await call('token_create', { name })).token }))}
      >
        {scripts.length > 0 ? (
          scripts
        ) : (
          <SettingsRow
            title="No tokens"
            description="A script on this machine needs none: connect() finds the running server."
          />
        )}
      </SettingsSection>
      <SettingsSection title="Signed-in browsers" description="Revoking one signs it out.">
        {rowsOf('ui')}
      </SettingsSection>
      {secret && <SecretDialog fields={secret} onClose={() => setSecret(undefined)} />}
    </>
  );
}
