import type { Collections } from '@api';
import type { FocusEvent, ReactNode } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { Input, SettingsRow, SettingsSection, tryTo } from '@/_ui/index.ts';

const FIELDS = ['input', 'cached', 'output'] as const;

function PriceRow({ model, price }: { model: string; price: Collections['modelPrices'] | undefined }): ReactNode {
  const save = (form: HTMLFormElement): unknown => {
    const data = new FormData(form);
    const [input, cached, output] = FIELDS.map((field) =>
      data.get(field) === '' ? undefined : Number(data.get(field)),
    );
    const isBlank = input === undefined && output === undefined;
    if (!form.reportValidity() || (isBlank && !price)) return;
    return tryTo(
      'save the price',
      isBlank
        ? call('usage_price_remove', { model })
        : call('usage_price_set', { model, input: input ?? 0, output: output ?? 0, cached }),
    );
  };
  return (
    <SettingsRow title={model}>
      <form
        className="flex gap-2"
        onBlur={(event: FocusEvent<HTMLFormElement>) => save(event.currentTarget)}
        onKeyDown={(event) => event.key === 'Enter' && save(event.currentTarget)}
      >
        {FIELDS.map((field) => (
          <Input
            key={field}
            name={field}
            type="number"
            min={0}
            step="any"
            aria-label={`Price of ${field} tokens of ${model}`}
            defaultValue={price?.[field] ?? ''}
            trailing={<span className="pr-1 text-faint text-xs">{field}</span>}
            className="w-32"
          />
        ))}
      </form>
    </SettingsRow>
  );
}

export function Prices({ models }: { models: string[] }): ReactNode {
  const prices = useCollection('modelPrices');
  const all = [...new Set([...models, ...(prices ?? []).map(({ model }) => model)])].sort();
  if (!prices || all.length === 0) return null;
  return (
    <SettingsSection
      title="Prices"
      description="Per million tokens, in your own currency. A change applies to past usage too."
    >
      {all.map((model) => (
        <PriceRow key={model} model={model} price={prices.find((price) => price.model === model)} />
      ))}
    </SettingsSection>
  );
}
