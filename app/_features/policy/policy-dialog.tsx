import type { Policy } from '@protocol/models/policies.ts';
import { isTextRule } from '@protocol/models/policy-rules.ts';
import { type ReactNode, useState } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { Checkbox, Field, FormDialog, type Option, Select } from '@/_ui/index.ts';
import { RULES, RuleFields } from './rule-fields.tsx';

export type Draft = Omit<Policy, 'policyId' | 'isEnabled'> & { policyId?: string };

const ACTIONS: Option<Policy['action']>[] = [
  { value: 'redact', label: 'Redact it' },
  { value: 'block', label: 'Block the call' },
  { value: 'warn', label: 'Warn me, and send it' },
];

export function PolicyDialog({ initial, onClose }: { initial: Draft; onClose(): void }): ReactNode {
  const [draft, setDraft] = useState(initial);
  const projects = useCollection('projects') ?? [];
  const { policyId, projectId, rule, action, includeLocal } = draft;
  const change = (fields: Partial<Draft>): void => setDraft({ ...draft, ...fields });
  const save = (): Promise<unknown> => {
    const fields = { rule, action, includeLocal, onlyProjectId: projectId };
    return policyId ? call('policy_update', { policyId, ...fields }) : call('policy_create', fields);
  };
  return (
    <FormDialog
      size="md"
      title={policyId ? 'Edit policy' : 'New policy'}
      onClose={onClose}
      onSave={save}
      confirmLabel="Save"
    >
      <Field label="Rule">
        <Select
          value={rule.kind}
          options={RULES.map(({ label, rule: { kind } }) => ({ value: kind, label }))}
          onChange={(kind) =>
            change({
              rule: RULES.find((each) => each.rule.kind === kind)?.rule ?? rule,
              action: isTextRule({ kind }) ? 'redact' : 'block',
            })
          }
        />
      </Field>
      <RuleFields key={rule.kind} rule={rule} onChange={(next) => change({ rule: next })} />
      <div className="flex gap-3">
        <Field label={isTextRule(rule) ? 'When it is found' : 'When a call breaks it'} className="flex-1">
          <Select
            value={action}
            options={ACTIONS.slice(isTextRule(rule) ? 0 : 1)}
            onChange={(next) => change({ action: next })}
          />
        </Field>
        <Field label="In" className="min-w-0 flex-1">
          <Select
            value={projectId ?? ''}
            options={[
              { value: '', label: 'All projects' },
              ...projects.map((project) => ({ value: project.projectId, label: project.name })),
            ]}
            onChange={(next) => change({ projectId: next || null })}
          />
        </Field>
      </div>
      {isTextRule(rule) && (
        <Checkbox
          label="Also for models on this machine"
          checked={includeLocal}
          onChange={(next) => change({ includeLocal: next })}
        />
      )}
    </FormDialog>
  );
}
