import type { Provider } from '@protocol/models/models.ts';
import { Download, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { call, useCollection, useQuery } from '@/_client/index.ts';
import { Badge, Button, confirm, formatCount, IconButton, SettingsRow, SettingsSection, tryTo } from '@/_ui/index.ts';
import { KeyPlace } from './key-place.tsx';
import { KINDS } from './kinds.ts';
import { ProviderDialog } from './provider-dialog.tsx';
import { PullDialog } from './pull-dialog.tsx';
import { useOllamaOffer } from './use-ollama.ts';

type Open = { dialog: 'provider'; provider?: Provider } | { dialog: 'pull'; provider: Provider };

async function remove({ providerId, name }: Provider): Promise<void> {
  const description = 'Its key is deleted. Conversations that use it will need another model.';
  if (!(await confirm({ title: `Remove ${name}?`, description, confirmLabel: 'Remove', isDanger: true }))) return;
  await tryTo('remove the provider', call('model_provider_remove', { providerId }));
}

export default function Providers(): ReactNode {
  const providers = useCollection('modelProviders');
  const { data: listing, reload } = useQuery('model_list', {});
  const ollama = useOllamaOffer();
  const [open, setOpen] = useState<Open>();
  useEffect(() => {
    if (providers && !open) reload();
  }, [providers, open, reload]);

  return (
    <SettingsSection
      title="Providers"
      description={<KeyPlace />}
      actions={
        <Button icon={Plus} onClick={() => setOpen({ dialog: 'provider' })}>
          Add provider
        </Button>
      }
    >
      {providers?.map((provider) => {
        const { providerId, name, kind, baseUrl, hasKey, isLocal } = provider;
        const count = listing?.models.filter((model) => model.startsWith(`${name}/`)).length;
        const facts = [KINDS[kind].label, baseUrl, count && formatCount(count, 'model'), hasKey && 'key saved'];
        return (
          <SettingsRow
            key={providerId}
            title={
              <>
                {name}
                {isLocal && <Badge tone="success">Local</Badge>}
              </>
            }
            description={facts.filter(Boolean).join(' · ')}
            error={listing?.failures.find((failure) => failure.provider === name)?.message}
          >
            {kind === 'ollama' && (
              <Button icon={Download} onClick={() => setOpen({ dialog: 'pull', provider })}>
                Pull a model
              </Button>
            )}
            <IconButton
              icon={Pencil}
              label={`Edit ${name}`}
              onClick={() => setOpen({ dialog: 'provider', provider })}
            />
            <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => remove(provider)} />
          </SettingsRow>
        );
      })}
      {ollama && (
        <SettingsRow title="Ollama" description={ollama.description}>
          <Button onClick={ollama.accept}>Use Ollama</Button>
        </SettingsRow>
      )}
      {providers?.length === 0 && !ollama && (
        <SettingsRow title="No provider yet" description="Add a local server, or a hosted API with your key." />
      )}
      {open?.dialog === 'provider' && <ProviderDialog provider={open.provider} onClose={() => setOpen(undefined)} />}
      {open?.dialog === 'pull' && <PullDialog providerName={open.provider.name} onClose={() => setOpen(undefined)} />}
    </SettingsSection>
  );
}
