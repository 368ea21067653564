import type { ReactNode } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { useProjectId } from '@/_shell/index.ts';
import { Loading, SettingsRow, SettingsSection } from '@/_ui/index.ts';
import { CredentialRow, NewCredential } from '../access/index.ts';

export default function Keys(): ReactNode {
  const keys = useCollection('proxyKeys');
  const projectId = useProjectId() ?? undefined;
  const create = async (name: string): Promise<Record<string, string>> => {
    const { key, baseUrl } = await call('proxy_key_create', { name, projectId });
    return { 'Base URL': baseUrl, 'API key': key };
  };
  return (
    <SettingsSection
      title="Keys"
      description="With one, your own apps use your models through OpenAI's API, under your policies. It opens nothing else."
      actions={<NewCredential label="New key" create={create} />}
    >
      {!keys && <Loading />}
      {keys?.length === 0 && (
        <SettingsRow title="No keys" description="A key made here falls under this project's policies and usage." />
      )}
      {keys?.map((key) => (
        <CredentialRow key={key.keyId} credential={key} revoke={() => call('proxy_key_revoke', { keyId: key.keyId })} />
      ))}
    </SettingsSection>
  );
}
