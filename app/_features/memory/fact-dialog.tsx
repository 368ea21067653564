import type { Statement } from '@protocol/agents/memory.ts';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Field, FormDialog, Input, Select } from '@/_ui/index.ts';

export type Draft = Statement & { factId?: string };

const KINDS = [
  { value: 'entity', label: 'Entity: what a thing is' },
  { value: 'relation', label: 'Relation: how two things are tied' },
  { value: 'decision', label: 'Decision: what was chosen' },
] as const;
const PARTS = [
  { key: 'subject', label: 'Subject', placeholder: 'The API' },
  { key: 'relation', label: 'Relation', placeholder: 'is deployed to' },
  { key: 'object', label: 'Object', placeholder: 'Fly.io' },
] as const;

export function FactDialog(props: { projectId: string; initial: Draft; onClose(): void }): ReactNode {
  const { projectId, initial, onClose } = props;
  const { factId, kind, subject, relation, object } = initial;
  const [fact, setFact] = useState<Statement>({ kind, subject, relation, object });
  const save = (): Promise<unknown> =>
    factId ? call('memory_edit', { factId, ...fact }) : call('memory_add', { projectId, ...fact });
  return (
    <FormDialog
      title={factId ? 'Edit fact' : 'New fact'}
      onClose={onClose}
      onSave={save}
      confirmLabel="Save"
      canSubmit={PARTS.every(({ key }) => fact[key].trim())}
    >
      {PARTS.map(({ key, label, placeholder }) => (
        <Field key={key} label={label}>
          <Input
            name={key}
            placeholder={placeholder}
            maxLength={300}
            value={fact[key]}
            onChange={(event) => setFact({ ...fact, [key]: event.target.value })}
          />
        </Field>
      ))}
      <Field label="Kind">
        <Select value={fact.kind} options={KINDS} onChange={(next) => setFact({ ...fact, kind: next })} />
      </Field>
    </FormDialog>
  );
}
