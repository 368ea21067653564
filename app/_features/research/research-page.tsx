import { SEARCH_KINDS, SEARCH_PROVIDERS, type SearchKind } from '@protocol/agents/research.ts';
import { type ReactNode, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import {
  Button,
  ErrorState,
  Field,
  FormDialog,
  Input,
  Loading,
  Select,
  SettingsRow,
  SettingsSection,
  toast,
  tryTo,
} from '@/_ui/index.ts';

const OPTIONS = SEARCH_KINDS.map((value) => ({ value, label: SEARCH_PROVIDERS[value].label }));

function ProviderDialog({ onClose }: { onClose(): void }): ReactNode {
  const [kind, setKind] = useState<SearchKind>('searxng');
  const [value, setValue] = useState('');
  const isHosted = SEARCH_PROVIDERS[kind].address !== undefined;
  return (
    <FormDialog
      title="Choose a search provider"
      confirmLabel="Save"
      onClose={onClose}
      onSave={() => call('research_provider_set', { kind, [isHosted ? 'apiKey' : 'baseUrl']: value })}
    >
      <Field label="Provider">
        <Select
          value={kind}
          options={OPTIONS}
          onChange={(next) => {
            setKind(next);
            setValue('');
          }}
        />
      </Field>
      <Field label={isHosted ? 'API key' : 'Address'} hint={!isHosted && 'The instance must allow the json format.'}>
        <Input
          required
          type={isHosted ? 'password' : 'url'}
          placeholder={isHosted ? '' : 'http://localhost:8888'}
          value={value}
          onChange={(event) => setValue(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

async function tryOut(): Promise<void> {
  const { hits } = await call('research_search', { query: 'MDN fetch', limit: 1 });
  toast('The provider answers', { tone: 'success', description: hits[0]?.title });
}

export default function ResearchPage(): ReactNode {
  const { data, error, reload } = useQuery('research_provider_get', {});
  const [isChoosing, setChoosing] = useState(false);
  if (error) return <ErrorState title="Could not read the provider" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  const { provider } = data;
  const close = (): void => {
    setChoosing(false);
    reload();
  };
  return (
    <>
      <SettingsSection title="Web search" description="Agents search with this provider, under your site rules.">
        {provider ? (
          <SettingsRow title={SEARCH_PROVIDERS[provider.kind].label} description={provider.baseUrl}>
            <Button onClick={() => tryTo('search', tryOut)}>Test</Button>
            <Button onClick={() => setChoosing(true)}>Change…</Button>
            <Button onClick={() => tryTo('remove the provider', call('research_provider_remove', {}).then(reload))}>
              Remove
            </Button>
          </SettingsRow>
        ) : (
          <SettingsRow title="No search provider" description="Agents can read pages, but not search.">
            <Button onClick={() => setChoosing(true)}>Choose a provider…</Button>
          </SettingsRow>
        )}
      </SettingsSection>
      {isChoosing && <ProviderDialog onClose={close} />}
    </>
  );
}
