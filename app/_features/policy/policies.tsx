import type { Policy } from '@protocol/models/policies.ts';
import { DEFAULT_POLICY_ID, describeRule, isTextRule } from '@protocol/models/policy-rules.ts';
import { ChartColumn, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useChannel, useCollection, useItem, useQuery } from '@/_client/index.ts';
import { runCommand } from '@/_shell/index.ts';
import {
  Button,
  capitalize,
  confirm,
  formatRelativeTime,
  IconButton,
  Loading,
  SettingsRow,
  SettingsSection,
  Switch,
  tryTo,
} from '@/_ui/index.ts';
import { type Draft, PolicyDialog } from './policy-dialog.tsx';

const NEW_POLICY: Draft = { projectId: null, rule: { kind: 'personal' }, action: 'redact', includeLocal: false };
const SHOWN_NOTICES = 10;

function PolicyRow({ policy, onEdit }: { policy: Policy; onEdit(): void }): ReactNode {
  const { policyId, projectId, rule, action, includeLocal, isEnabled } = policy;
  const project = useItem('projects', projectId ?? '');
  const name = describeRule(rule);
  const facts = [
    capitalize(action),
    project?.name ?? 'all projects',
    isTextRule(rule) && !includeLocal && 'except local models',
  ];
  const remove = async (): Promise<void> => {
    if (await confirm({ title: 'Remove this policy?', description: name, confirmLabel: 'Remove', isDanger: true }))
      await call('policy_remove', { policyId });
  };
  return (
    <SettingsRow title={name} description={facts.filter(Boolean).join(' · ')}>
      <Switch
        aria-label={name}
        checked={isEnabled}
        onChange={(next) => tryTo('change the policy', call('policy_update', { policyId, isEnabled: next }))}
      />
      <IconButton icon={Pencil} label={`Edit: ${name}`} onClick={onEdit} />
      <IconButton
        icon={Trash2}
        label={`Remove: ${name}`}
        disabled={policyId === DEFAULT_POLICY_ID}
        onClick={() => tryTo('remove the policy', remove)}
      />
    </SettingsRow>
  );
}

export default function Policies(): ReactNode {
  const policies = useCollection('policies');
  const { data, reload } = useQuery('policy_notices', {});
  useChannel('policyNotices', undefined, reload);
  const [draft, setDraft] = useState<Draft>();
  return (
    <>
      <SettingsSection
        title="Policies"
        description="They hold for every model call that Berth makes. ACP agents call their own providers, outside them."
        actions={
          <>
            <Button variant="ghost" icon={ChartColumn} onClick={() => runCommand('usage.open')}>
              Usage
            </Button>
            <Button icon={Plus} onClick={() => setDraft(NEW_POLICY)}>
              New policy
            </Button>
          </>
        }
      >
        {policies?.map((policy) => (
          <PolicyRow key={policy.policyId} policy={policy} onEdit={() => setDraft(policy)} />
        )) ?? <Loading />}
      </SettingsSection>
      {Boolean(data?.notices.length) && (
        <SettingsSection title="Lately">
          {data?.notices.slice(0, SHOWN_NOTICES).map(({ at, policyId, message }) => (
            <SettingsRow
              key={`${at} ${policyId}`}
              title={<span className="font-normal">{message}</span>}
              description={formatRelativeTime(at)}
            />
          ))}
        </SettingsSection>
      )}
      {draft && <PolicyDialog initial={draft} onClose={() => setDraft(undefined)} />}
    </>
  );
}
