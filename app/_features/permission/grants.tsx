import { describeNeed } from '@protocol/access/needs.ts';
import type { Grant } from '@protocol/access/permissions.ts';
import { unmasked } from '@protocol/files/text.ts';
import type { ReactNode } from 'react';
import { call, useCollection, useItem } from '@/_client/index.ts';
import { Button, formatRelativeTime, Loading, SettingsRow, SettingsSection, tryTo } from '@/_ui/index.ts';

function GrantRow({ grant }: { grant: Grant }): ReactNode {
  const { grantId, projectId, callerId, callerName, lasts, createdAt } = grant;
  const project = useItem('projects', projectId);
  const what = unmasked(describeNeed(grant));
  const facts = [
    callerId === null ? 'Every agent' : callerName,
    project?.name,
    lasts === 'conversation' && 'for one conversation',
    formatRelativeTime(createdAt),
  ];
  return (
    <SettingsRow title={`May ${what}`} description={facts.filter(Boolean).join(' · ')}>
      <Button
        aria-label={`Revoke: ${what}`}
        onClick={() => tryTo('revoke the grant', call('grant_revoke', { grantId }))}
      >
        Revoke
      </Button>
    </SettingsRow>
  );
}

export default function Grants(): ReactNode {
  const grants = useCollection('grants');
  return (
    <SettingsSection title="Grants" description="What agents may do without asking again.">
      {!grants && <Loading />}
      {grants?.length === 0 && (
        <SettingsRow
          title="Nothing is granted"
          description="A request that you allow for a conversation or a project is listed here."
        />
      )}
      {grants?.toReversed().map((grant) => (
        <GrantRow key={grant.grantId} grant={grant} />
      ))}
    </SettingsSection>
  );
}
