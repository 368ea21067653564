import type { Collections } from '@api';
import type { Mode } from '@protocol/caller.ts';
import type { ReactNode } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { useProjectId } from '@/_shell/index.ts';
import { CopyLine, Loading, type Option, Select, SettingsRow, SettingsSection, tryTo } from '@/_ui/index.ts';
import { CredentialRow, NewCredential } from './credentials.tsx';

type Client = Collections['clients'];

const MODES: Option<Mode>[] = [
  { value: 'readOnly', label: 'Read only' },
  { value: 'ask', label: 'Ask first' },
  { value: 'auto', label: 'Auto' },
];

function ClientRow({ client }: { client: Client }): ReactNode {
  const { clientId, name, mode } = client;
  return (
    <CredentialRow credential={client} revoke={() => call('client_revoke', { clientId })}>
      {mode && (
        <Select
          aria-label={`Mode of ${name}`}
          value={mode}
          options={MODES}
          onChange={(next) => tryTo('change the mode', call('client_set_mode', { clientId, mode: next }))}
        />
      )}
    </CredentialRow>
  );
}

async function createHttpClient(name: string, projectId: string): Promise<Record<string, string>> {
  const { token } = await call('mcp_client_create', { name, projectId });
  return { Address: `${location.origin}/mcp`, 'Bearer token': token };
}

async function createToken(name: string): Promise<Record<string, string>> {
  return { 'Bearer token': (await call('token_create', { name })).token };
}

export default function Clients(): ReactNode {
  const clients = useCollection('clients');
  const projectId = useProjectId();
  if (!clients) return <Loading />;
  const rowsOf = (kind: Client['kind']): ReactNode[] =>
    clients
      .filter((client) => client.kind === kind)
      .map((client) => <ClientRow key={client.clientId} client={client} />);
  const scripts = rowsOf('script');
  return (
    <>
      <SettingsSection
        title="MCP clients"
        description="Outside agents. Each works in one project."
        actions={
          projectId && <NewCredential label="New HTTP client" create={(name) => createHttpClient(name, projectId)} />
        }
      >
        {rowsOf('mcp')}
        <SettingsRow
          title="Connect an agent"
          description="Run this once, with claude, codex, cursor, gemini or opencode. You approve its first connection here."
        >
          <CopyLine name="the command" text="berth mcp install claude" />
        </SettingsRow>
      </SettingsSection>
      <SettingsSection
        title="Script tokens"
        description="Each has all your authority."
        actions={<NewCredential label="New token" create={createToken} />}
      >
        {scripts.length > 0 ? (
          scripts
        ) : (
          <SettingsRow
            title="No tokens"
            description="A script on this machine needs none: `connect()` finds the running server."
          />
        )}
      </SettingsSection>
      <SettingsSection title="Signed-in browsers" description="Revoking one signs it out.">
        {rowsOf('ui')}
      </SettingsSection>
    </>
  );
}
