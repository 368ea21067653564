import type { Provider, ProviderKind } from '@protocol/models/models.ts';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Field, FormDialog, Input, Select } from '@/_ui/index.ts';
import { KeyPlace } from './key-place.tsx';
import { KINDS } from './kinds.ts';

interface Props {
  /** The one to change. Without it, one is added. */
  provider?: Provider | undefined;
  initialKind?: ProviderKind;
  onClose(): void;
}

const OPTIONS = Object.entries(KINDS).map(([value, { label }]) => ({ value: value as ProviderKind, label }));

export function ProviderDialog({ provider, initialKind = 'anthropic', onClose }: Props): ReactNode {
  const [kind, setKind] = useState(provider?.kind ?? initialKind);
  const [name, setName] = useState('');
  const [baseUrl, setBaseUrl] = useState(provider?.baseUrl ?? '');
  const [apiKey, setApiKey] = useState('');
  const [context, setContext] = useState(String(provider?.contextTokens ?? ''));

  const usual = KINDS[kind];

  const save = async (): Promise<void> => {
    const fields = {
      baseUrl: baseUrl || undefined,
      apiKey: apiKey || undefined,
      contextTokens: context ? Number(context) : null,
    };
    if (provider) await call('model_provider_update', { providerId: provider.providerId, ...fields });
    else await call('model_provider_add', { name: name || usual.name, kind, ...fields });
  };

  return (
    <FormDialog
      title={provider ? `Edit ${provider.name}` : 'Add a model provider'}
      onClose={onClose}
      onSave={save}
      confirmLabel={provider ? 'Save' : 'Add provider'}
    >
      {!provider && (
        <div className="grid grid-cols-[3fr_2fr] gap-3">
          <Field label="Kind">
            <Select value={kind} options={OPTIONS} onChange={setKind} />
          </Field>
          <Field label="Name">
            <Input value={name} placeholder={usual.name} onChange={(event) => setName(event.target.value)} />
          </Field>
        </div>
      )}
      <Field
        label="Address"
        hint={kind === 'openai-compatible' && 'llama.cpp, LM Studio, vLLM, OpenRouter and the like.'}
      >
        <Input
          value={baseUrl}
          required={kind === 'openai-compatible'}
          placeholder={usual.address}
          onChange={(event) => setBaseUrl(event.target.value)}
        />
      </Field>
      <Field label="API key" hint={<KeyPlace />}>
        <Input
          type="password"
          value={apiKey}
          required={usual.isHosted && !provider && !baseUrl}
          placeholder={provider?.hasKey ? 'Unchanged' : usual.isHosted ? '' : 'If it needs one'}
          onChange={(event) => setApiKey(event.target.value)}
        />
      </Field>
      <Field label="Context size, in tokens">
        <Input
          type="number"
          min={1024}
          value={context}
          placeholder="As the provider says"
          onChange={(event) => setContext(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
