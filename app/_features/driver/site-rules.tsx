import type { SiteRule } from '@protocol/access/permissions.ts';
import { DEFAULT_PROFILE } from '@protocol/browser/browser.ts';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import {
  IconButton,
  Loading,
  type Option,
  Select,
  SettingsForm,
  SettingsRow,
  SettingsSection,
  tryTo,
} from '@/_ui/index.ts';

const RULES: Option<SiteRule>[] = [
  { value: 'ask', label: 'Ask' },
  { value: 'read', label: 'Read only' },
  { value: 'control', label: 'Control' },
  { value: 'none', label: 'No access' },
];

export function SiteRules(): ReactNode {
  const profiles = useCollection('profiles') ?? [];
  const [chosen, setChosen] = useState(DEFAULT_PROFILE);
  const [newRule, setNewRule] = useState<SiteRule>('ask');
  const profileId = profiles.some((each) => each.profileId === chosen) ? chosen : DEFAULT_PROFILE;
  const rules = useCollection('siteRules')
    ?.filter((each) => each.profileId === profileId)
    .sort((a, b) => a.origin.localeCompare(b.origin));
  const change = (origin: string, rule: SiteRule | 'default'): void =>
    void tryTo('change the rule', call('site_set_rule', { profileId, origin, rule }));
  const options = profiles.map((each) => ({ value: each.profileId, label: each.name }));
  return (
    <SettingsSection
      title="Access by site"
      description="What agents may do on a site. It covers its pages, frames, screenshots and logs."
      actions={
        profiles.length > 1 && (
          <Select aria-label="Browser profile" value={profileId} options={options} onChange={setChosen} />
        )
      }
    >
      {!rules && <Loading />}
      {rules?.map(({ origin, rule }) => (
        <SettingsRow key={origin} title={origin}>
          <Select
            aria-label={`Access to ${origin}`}
            value={rule}
            options={RULES}
            onChange={(next) => change(origin, next)}
          />
          <IconButton icon={X} label={`Remove the rule for ${origin}`} onClick={() => change(origin, 'default')} />
        </SettingsRow>
      ))}
      <SettingsRow
        title={rules?.length ? 'Every other site' : 'Every site'}
        description="An agent in ask mode asks first. One in auto mode has control, but asks before it buys, deletes, publishes, sends or runs a script."
      />
      <SettingsForm
        label="Site to add a rule for"
        placeholder="https://mail.example.com"
        confirmLabel="Add rule"
        onAdd={(origin) => call('site_set_rule', { profileId, origin, rule: newRule })}
      >
        <Select aria-label="Access for the new rule" value={newRule} options={RULES} onChange={setNewRule} />
      </SettingsForm>
    </SettingsSection>
  );
}
